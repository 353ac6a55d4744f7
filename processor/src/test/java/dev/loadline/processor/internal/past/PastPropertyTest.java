package dev.loadline.processor.internal.past;

import static dev.loadline.processor.fixture.RewindFixture.restoreAll;
import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.trading;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.fixture.OnSnapshottedNode;
import dev.loadline.processor.fixture.SteppedNode;
import dev.loadline.processor.fixture.TradingModel;
import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compares the past with the states that a run went through, however it was committed and trimmed.
 */
class PastPropertyTest extends OnSnapshottedNode {
  private static final int COMMANDS = 30;
  private static final List<String> TABLES = List.of("Trades", "Totals", "Days");

  /** Each table's rows just before each command, and after the last. */
  private final List<Map<String, List<Row>>> states = new ArrayList<>();

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("past.seeds", 4));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void thePastIsWhatThePresentWas(int seed, @TempDir Path folder) {
    Random random = new Random(seed * 7919L);
    int segments = 1 + seed % 2;
    boolean trims = seed % 4 >= 2;
    List<Command.Builder> script = script(random, !trims);
    try (SteppedNode model = new SteppedNode(folder)) {
      model.start(trading().segments(segments));
      states.add(stateOf(model));
      for (Command.Builder command : script) {
        model.run(command);
        states.add(stateOf(model));
      }
    }
    start(trading().segments(segments).snapshots(keeping(trims ? 2 : 9).trimJournal(trims)));
    List<Integer> snapshots = new ArrayList<>();
    for (int i = 0; i < COMMANDS; i++) {
      node.send(script.get(i));
      if (i % 8 == 7 || random.nextInt(3) == 0) {
        node.settle();
      }
      if (i % 8 == 7) {
        node.time = node.time.plus(Duration.ofDays(trims ? 1 : 0));
        IntStream.range(0, segments).forEach(segment -> snapshotter(segment).take());
        snapshots.add(i + 1);
      }
    }
    node.settle();

    int oldest = trims ? snapshots.get(1) : 0;
    try (PastReader past = new PastReader(node)) {
      for (int point = oldest; point <= COMMANDS; point++) {
        List<Row> monday =
            states.get(point).get("Trades").stream()
                .filter(row -> row.get("Day").equals(MON))
                .toList();
        assertThat(past.asOf("0:" + point, "Trades", Condition.equal("Day", MON)))
            .isEqualTo(monday);
        for (String table : TABLES) {
          assertThat(past.asOf("0:" + point, table, Condition.all()))
              .isEqualTo(states.get(point).get(table));
        }
        int other = random.nextInt(oldest, COMMANDS + 1);
        assertThat(past.diff("Trades", "0:" + point, "0:" + other)).isEqualTo(diff(point, other));
        assertThat(past.diff("Trades", "0:" + point, null)).isEqualTo(diff(point, COMMANDS));
      }
      for (String id : List.of("a", "b")) {
        assertThat(
                past.trace("Trades", Scope.of("Id", id)).stream()
                    .filter(line -> line.contains(" " + MON))
                    .map(line -> line.split(" ", 2)[0] + line.substring(line.indexOf(" " + MON))))
            .filteredOn(line -> !line.startsWith("kept"))
            .isEqualTo(versions(id, oldest));
      }
    }
  }

  private static List<Command.Builder> script(Random random, boolean restores) {
    TradingModel model = new TradingModel(random);
    return IntStream.range(0, COMMANDS)
        .mapToObj(
            i ->
                restores && random.nextInt(10) == 0
                    ? restoreAll("0:" + random.nextInt(i + 1))
                    : model.next().command())
        .toList();
  }

  private static Map<String, List<Row>> stateOf(SteppedNode node) {
    return TABLES.stream().collect(Collectors.toMap(table -> table, node::rows));
  }

  private List<String> diff(int from, int to) {
    Map<String, Row> before = tradesAt(from);
    Map<String, Row> after = tradesAt(to);
    return Stream.concat(before.keySet().stream(), after.keySet().stream())
        .distinct()
        .sorted()
        .filter(key -> !Objects.equals(before.get(key), after.get(key)))
        .map(
            key ->
                String.join(
                    " ",
                    change(before.get(key), after.get(key)),
                    key,
                    cell(before.get(key), "Book"),
                    cell(after.get(key), "Book"),
                    cell(before.get(key), "Pv"),
                    cell(after.get(key), "Pv")))
        .toList();
  }

  private List<String> versions(String id, int from) {
    String key = MON + " " + id;
    List<String> versions = new ArrayList<>();
    for (int point = from; point < COMMANDS; point++) {
      Row before = tradesAt(point).get(key);
      Row after = tradesAt(point + 1).get(key);
      if (!Objects.equals(before, after)) {
        versions.add(
            String.join(" ", change(before, after), key, cell(after, "Book"), cell(after, "Pv")));
      }
    }
    return versions;
  }

  private Map<String, Row> tradesAt(int point) {
    return states.get(point).get("Trades").stream()
        .collect(Collectors.toMap(row -> row.get("Day") + " " + row.get("Id"), row -> row));
  }

  private static String change(Row before, Row after) {
    return before == null ? "inserted" : after == null ? "removed" : "updated";
  }

  private static String cell(Row row, String column) {
    return row == null ? "-" : row.get(column).toString();
  }
}
