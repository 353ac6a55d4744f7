package dev.loadline.processor.internal.journal;

import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.TUE;
import static dev.loadline.processor.fixture.Trading.inline;
import static dev.loadline.processor.fixture.Trading.trigger;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.fixture.FeedCopy;
import dev.loadline.processor.fixture.OnSteppedFeed;
import dev.loadline.processor.fixture.SteppedNode;
import dev.loadline.processor.internal.cluster.version.RollbackPolicy;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.processor.internal.command.routing.Router;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.internal.read.SegmentCopy;
import dev.loadline.processor.projection.Projection;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Of two segments, Monday is the first's and Tuesday the second's. */
class SchemaEditsTest extends OnSteppedFeed {

  private static final String FIRST = "trades Day:date Id:int Notinal:decimal(9,1) Old:string";
  private static final String MENDED = "Trades AsOf:date Id:long Notional:decimal(12,2)";

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void renamesDropsAndWiderTypesKeepTheOtherValuesAndMayThenBeLeftOut(int segments) {
    startFirst(segments);

    node.start(mended(segments));
    assertThat(node.rows("Trades")).containsExactly(now(MON, 1, "1.50"), now(TUE, 2, "2.00"));
    node.loseStore();
    node.start(dataset(segments, MENDED));

    assertThat(node.rows("Trades")).containsExactly(now(MON, 1, "1.50"), now(TUE, 2, "2.00"));
    commit(load(now(TUE, 1L << 40, "0.25")).scope("AsOf", TUE));
    assertThatThrownBy(() -> node.rows("Scratch")).hasMessageStartingWith("There is no table");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "int | long | -2147483648 | -2147483648",
        "int | decimal(12,2) | 2147483647 | 2147483647.00",
        "long | decimal(19,0) | -9223372036854775808 | -9223372036854775808",
        "decimal(18,2) | decimal(38,10) | 1.25 | 1.2500000000",
        "date | timestamp | 2026-01-05 | 2026-01-05T00:00:00"
      })
  void aKeyAndAPartitionColumnWidenLikeAnyOther(String from, String to, String old, String wide) {
    node.start(dataset(1, "Trades Day:%s Id:%1$s Value:%1$s".formatted(from)));
    commit(load(Row.of("Day", old, "Id", old, "Value", old)));

    node.start(dataset(1, "Trades Day:%s Id:%1$s Value:%1$s".formatted(to)));

    Object value = ColumnType.parse(to).convert(wide);
    try (Reading reading = node.loader.read(Duration.ZERO)) {
      assertThat(reading.find("Trades", value, value))
          .contains(Row.of("Day", value, "Id", value, "Value", value));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "long | int",
        "int | decimal(10,1)",
        "long | double",
        "decimal(9,2) | decimal(9,3)",
        "date | instant"
      })
  void aTypeThatCouldChangeAValueIsRefused(String from, String to) {
    node.start(dataset(1, "Trades Day:date Id:int Value:" + from));

    assertThatThrownBy(() -> node.open(dataset(1, "Trades Day:date Id:int Value:" + to)))
        .hasMessageContaining(
            "the type of Trades.Value is stored as %s, but declared as %s", from, to);
  }

  @Test
  void aWiderTypeThatWouldMoveRowsToOtherSegmentsIsRefused() {
    startFirst(2);

    assertThatThrownBy(
            () -> node.open(dataset(2, FIRST.replace("date", "timestamp")).dropped("Scratch")))
        .hasMessageContaining(
            "Day as timestamp in place of date would move rows to other segments");
  }

  @Test
  void anEntryThatWouldActASecondTimeIsRefused() {
    assertThatThrownBy(() -> dataset(1, FIRST).dropped("trades.Old").build())
        .hasMessageContaining(
            "trades.Old is dropped, and declared too. Take it out of one of the two.");
    assertThatThrownBy(
            () -> dataset(1, FIRST).renamed("trades.Old", "Id").renamed("trades.Id", "Old").build())
        .hasMessageContaining("lead back to it. Take out those that have been applied.");
  }

  @Test
  void anOldNameCanBeTakenByANewColumnWhileItsEntryStays() {
    startFirst(1);
    DatasetBuilder reused =
        dataset(1, FIRST + " Note:string").dropped("Scratch").renamed("trades.Old", "Note");

    for (int start = 0; start < 2; start++) {
      node.start(reused);
      assertThat(node.rows("trades").getFirst())
          .extracting(row -> row.get("Old"), row -> row.get("Note"))
          .containsExactly(null, "a");
    }
  }

  @Test
  void aColumnBecomesNotNullOnlyIfItsRowsAllowItAndNoRestoreBringsANullBack() {
    node.start(dataset(1, FIRST));
    commit(load(then(MON, 1, "1.5", null)));
    DatasetBuilder strict = dataset(1, FIRST + "!");

    assertThatThrownBy(() -> node.open(strict))
        .hasMessage(
            "The dataset makes trades.Old notNull, but 1 of segment 0's rows have null there. Nothing was changed in that segment. Start without the notNull, and correct those rows first.");
    node.start(dataset(1, FIRST));
    Outcome fix = commit(load(then(MON, 1, "1.5", "a")));
    node.start(strict);

    assertThat(node.run(Command.restoreTo(fix.position()).all(true)).errors())
        .extracting(LoadError::message)
        .containsExactly(
            "trades.Old is notNull, but rows that would come back have null there. Nothing was changed. Choose a later point, or start without the notNull.");
  }

  @Test
  void aRestoreAndAReplayReachAcrossTheChange() {
    startFirst(1);
    Outcome unload = commit(Command.unload("trades").scope("Day", TUE));
    Set<String> scopeKeys = new HashSet<>();
    node.start(
        mended(1)
            .addTable(Table.named("Log").column("Id", ColumnType.INT).key("Id").build())
            .addTrigger(
                "keys",
                trigger(
                    "Trades", "Log", (tx, context) -> scopeKeys.addAll(context.scope().keys()))));

    assertThat(commit(Command.replayFrom("start")).tables().values())
        .allMatch(new Outcome.TableCounts(0, 0)::equals);
    assertThat(scopeKeys).containsExactly("AsOf");
    commit(Command.restoreTo(unload.position()).scope("AsOf", TUE));

    assertThat(node.rows("Trades")).containsExactly(now(MON, 1, "1.50"), now(TUE, 2, "2.00"));
  }

  @Test
  void whatWasDroppedComesBackByARestoreFromBeforeTheDropAndByNoOther() {
    startFirst(1);
    Outcome before = commit(load(then(MON, 1, "1.5", "a")));
    node.start(mended(1));
    commit(load(now(TUE, 3, "3.00")));
    Outcome after = commit(load(now(TUE, 4, "4.00")));
    node.start(withScratch(dataset(1, MENDED + " Old:string")));

    commit(Command.replayFrom("start"));
    commit(Command.restoreTo(after.position()).all(true));
    assertThat(node.rows("Trades"))
        .extracting(row -> row.get("Old"))
        .containsExactly(null, null, null);
    assertThat(node.rows("Scratch")).isEmpty();
    commit(Command.restoreTo(before.position()).all(true));

    assertThat(node.rows("Trades")).extracting(row -> row.get("Old")).containsExactly("a", "b");
    assertThat(node.rows("Scratch")).containsExactly(Row.of("Id", 7));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theFeedFoldsToTheNewTablesWhetherOrNotItLagged(boolean lagged) {
    FeedCopy copy = new FeedCopy();
    startFirst(2);
    follow(Projection.of(copy));
    if (!lagged) {
      feed.flush();
    }

    node.start(mended(2));
    commit(load(now(MON, 1, "9.99")).scope("AsOf", MON));
    follow(Projection.of(copy));
    feed.flush();

    assertThat(copy.rows("Trades")).containsExactlyInAnyOrderElementsOf(node.rows("Trades"));
    assertThat(copy.rows("Scratch")).isEmpty();
  }

  @Test
  void inARollingRestartNoReadMixesTheTwoShapes(@TempDir Path folder) {
    startFirst(2);
    try (SteppedNode newer = new SteppedNode(folder)) {
      newer.journal.real = node.journal.real;
      newer.commands = node.commands;
      newer.goBack = RollbackPolicy.ALWAYS;
      newer.open(mended(2));
      SteppedNode.settle(newer.loader.workers().getLast());
      IntFunction<SegmentCopy> owners =
          segment -> (segment == 0 ? node : newer).loader.view(segment, Duration.ZERO);

      for (var reader : Map.of(node, "trades", newer, "Trades").entrySet()) {
        try (Reading reading = reader.getKey().loader.read(owners, Duration.ZERO)) {
          assertThatThrownBy(() -> reading.query(reader.getValue()).list())
              .hasMessageEndingWith(
                  "a rename, a drop or a wider type has reached only some nodes. Restart the remaining ones with the newest dataset.");
        }
      }
      byte[] byTheOldName = CommandJson.write(load().scope("Day", TUE).build());
      assertThat(new Router(newer.definition()).route(byTheOldName))
          .isEqualTo(new Router(node.definition()).route(byTheOldName));
    }
  }

  private void startFirst(int segments) {
    node.start(withScratch(dataset(segments, FIRST)));
    commit(load(then(MON, 1, "1.5", "a")).scope("Day", MON));
    commit(load(then(TUE, 2, "2", "b")).scope("Day", TUE));
    commit(Command.load("scratch").rows(Row.of("Id", 7)));
  }

  private static DatasetBuilder mended(int segments) {
    return dataset(segments, MENDED)
        .renamed("trades", "Trades")
        .renamed("Trades.Notinal", "Notional")
        .renamed("trades.Day", "AsOf")
        .dropped("Trades.Old", "Scratch");
  }

  private static DatasetBuilder withScratch(DatasetBuilder dataset) {
    return dataset
        .addTable(
            Table.named("Scratch").column("Id", ColumnType.INT).key("Id").publishChanges().build())
        .addTopic(inline("scratch", "Scratch"));
  }

  /** From "Table Column:type…". The first two columns are the key, and "!" stands for notNull. */
  private static DatasetBuilder dataset(int segments, String shape) {
    List<String> words = List.of(shape.split(" ", -1));
    Table.Builder table = Table.named(words.getFirst()).publishChanges();
    List<String> names = new ArrayList<>();
    for (String column : words.subList(1, words.size())) {
      String[] parts = column.replace("!", "").split(":", -1);
      names.add(parts[0]);
      table.column(parts[0], ColumnType.parse(parts[1]));
      if (column.endsWith("!")) {
        table.notNull(parts[0]);
      }
    }
    return Dataset.named("risk")
        .segments(segments)
        .addTable(table.key(names.get(0), names.get(1)).partitionBy(names.get(0)).build())
        .addTopic(inline("trades", words.getFirst()));
  }

  private static Row then(LocalDate day, int id, String notional, String old) {
    return Row.of("Day", day, "Id", id, "Notinal", new BigDecimal(notional), "Old", old);
  }

  private static Row now(LocalDate day, long id, String notional) {
    return Row.of("AsOf", day, "Id", id, "Notional", new BigDecimal(notional));
  }
}
