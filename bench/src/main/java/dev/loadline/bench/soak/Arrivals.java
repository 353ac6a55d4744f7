package dev.loadline.bench.soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** Overwrites the files of a watched folder. In the end the table has the last version of each. */
final class Arrivals {

  private static final int DAYS = 8;
  private static final int FILES_A_DAY = 4;
  private static final Duration PACE = Duration.ofSeconds(1);

  private final Referee referee;
  private final SoakDataset dataset;
  private final SplittableRandom random;
  private final Map<String, Long> versions = new HashMap<>();
  private final Referee.Loop loop;
  private long delivered;

  Arrivals(Referee referee, SoakDataset dataset, SplittableRandom random) {
    this.referee = referee;
    this.dataset = dataset;
    this.random = random;
    loop = referee.repeat("The sender of files", this::deliver);
  }

  /** Ends the deliveries, waits until the node shows them all, and says what was checked. */
  String stop(SoakNode node) throws Exception {
    loop.end();
    referee.await(
        "the watch to load the last version of each file",
        () ->
            node.ask("/v1/sql", "SELECT concat(Day, '/', Slot) AS Name, Version FROM Arrivals")
                .map(
                    answer ->
                        answer
                            .required("rows")
                            .valueStream()
                            .collect(
                                Collectors.toMap(
                                    row -> row.required("Name").asText(),
                                    row -> row.required("Version").asLong())))
                .filter(versions::equals)
                .isPresent());
    return "%,d deliveries; the watch loaded the last version of each file".formatted(delivered);
  }

  private Duration deliver() throws IOException {
    LocalDate day = SoakDataset.FIRST_DAY.plusDays(random.nextInt(DAYS));
    int slot = random.nextInt(FILES_A_DAY);
    Path folder = Files.createDirectories(dataset.landingOf(day));
    Path hidden = folder.resolve(".next");
    Files.writeString(hidden, "Slot,Version\n" + slot + "," + ++delivered + "\n");
    Files.move(hidden, folder.resolve(slot + ".csv"), StandardCopyOption.ATOMIC_MOVE);
    versions.put(day + "/" + slot, delivered);
    return PACE;
  }
}
