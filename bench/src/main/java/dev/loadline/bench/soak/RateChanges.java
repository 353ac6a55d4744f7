package dev.loadline.bench.soak;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.processor.command.Command;
import dev.loadline.store.Row;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Gives the reference table one version after another. A read of all segments sees just one. */
final class RateChanges {

  private static final Duration PACE = Duration.ofSeconds(3);

  private final Writers writers;
  private final List<SoakNode> nodes;
  private final SplittableRandom random;
  private final Referee.Loop loop;
  private long version;
  private long reads;

  RateChanges(Referee referee, Writers writers, List<SoakNode> nodes, SplittableRandom random) {
    this.writers = writers;
    this.nodes = nodes;
    this.random = random;
    loop = referee.repeat("The writer of the reference table", this::changeAndRead);
  }

  /** Ends the changes, and says what was checked. */
  String stop() throws InterruptedException {
    loop.end();
    Violation.require(reads > 0, "No read of the reference table got an answer.");
    return "%,d versions of the reference table; %,d reads saw the newest in every segment"
        .formatted(version, reads);
  }

  private Duration changeAndRead() throws Exception {
    version++;
    List<Row> rows =
        IntStream.range(0, Orders.BOOKS)
            .mapToObj(book -> Row.of("Book", "B" + book, "Version", version))
            .toList();
    Command load = Command.load("rates").id("rates/" + version).rows(rows).build();
    writers.run(new Orders.Order(load, Orders.Answer.APPLIED));

    SoakNode node = nodes.get(random.nextInt(nodes.size()));
    Optional<JsonNode> answer =
        node.ask("/v1/sql?wait=2s", "SELECT Version FROM Rates UNION SELECT Version FROM Rated");
    if (answer.isPresent()) {
      List<String> seen = answer.get().required("rows").findValuesAsText("Version");
      Violation.require(
          seen.equals(List.of(Long.toString(version))),
          "A reader on %s saw the versions %s of the reference table, not %s.",
          node,
          seen,
          version);
      reads++;
    }
    return PACE;
  }
}
