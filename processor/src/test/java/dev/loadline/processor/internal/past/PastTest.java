package dev.loadline.processor.internal.past;

import static dev.loadline.processor.fixture.RewindFixture.refusal;
import static dev.loadline.processor.fixture.RewindFixture.restoreAll;
import static dev.loadline.processor.fixture.RewindFixture.succeed;
import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.TUE;
import static dev.loadline.processor.fixture.Trading.WED;
import static dev.loadline.processor.fixture.Trading.inline;
import static dev.loadline.processor.fixture.Trading.price;
import static dev.loadline.processor.fixture.Trading.trade;
import static dev.loadline.processor.fixture.Trading.trading;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.fixture.OnSnapshottedNode;
import dev.loadline.processor.internal.history.snapshot.StoredSnapshot;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PastTest extends OnSnapshottedNode {
  private static final Scope MONDAYS_A =
      Scope.of("Day", MON).with("Id", new Scope.AnyOf(List.of("a")));

  @Test
  void aTraceSaysWhoMadeEachVersionAndWhy() {
    start(trading());
    run(replace(MON, trade(MON, "a", "EQ", 1), trade(MON, "b")).id("eod").actor("airflow"));
    run(replace(MON, trade(MON, "a", "EQ", 1)).id("same"));
    run(load(trade(MON, "a", "EQ", 5)).id("fix").actor("ann").reason("restated"));
    run(Command.unload("trades").scope("Day", MON).id("gone"));
    run(restoreAll("gone").id("undo"));

    try (PastReader past = new PastReader(node)) {
      assertThat(past.trace("Trades", MONDAYS_A))
          .containsExactly(
              "inserted eod REPLACE airflow - topic trades 2026-01-05 a EQ 1.0",
              "updated fix LOAD ann restated topic trades 2026-01-05 a EQ 5.0",
              "removed gone UNLOAD - - topic trades 2026-01-05 a - -",
              "inserted undo RESTORE - - restore to gone 2026-01-05 a EQ 5.0");
      assertThat(past.trace("Totals", Scope.of("Book", "EQ")))
          .startsWith(
              "inserted eod REPLACE airflow - trigger totals 2026-01-05 EQ 2.0",
              "updated same REPLACE - - trigger totals 2026-01-05 EQ 1.0");
      assertThatThrownBy(() -> past.trace("Trades", Scope.of("Book", "EQ")))
          .hasMessage(
              "A trace follows rows by their key. Select them by some or all of Day, Id, and by no other column.");
    }
  }

  @Test
  void aDryRunShowsItsRowsAndCommitsNone() {
    start(trading().segments(2));
    run(replace(MON, trade(MON, "a"), trade(MON, "b"), trade(MON, "same")));
    run(replace(TUE, trade(TUE, "z")));
    List<Row> before = node.rows("Trades");

    Outcome replacing =
        run(
            replace(MON, trade(MON, "a", "FX", 2), trade(MON, "c"), trade(MON, "same"))
                .dryRun(true)
                .showDiff(true));
    Outcome restoring = run(restoreAll("start").dryRun(true).showDiff(true));
    Outcome plain = run(replace(MON, trade(MON, "x")).dryRun(true));
    node.loseStore();
    node.restart();

    assertThat(node.rows("Trades")).isEqualTo(before);
    try (PastReader past = new PastReader(node)) {
      assertThat(past.dryRun("Trades", replacing))
          .containsExactly(
              "updated 2026-01-05 a EQ FX 1.0 2.0",
              "removed 2026-01-05 b EQ - 1.0 -",
              "inserted 2026-01-05 c - EQ - 1.0");
      assertThat(past.dryRun("Totals", restoring))
          .containsExactly("removed 2026-01-05 EQ 3.0 -", "removed 2026-01-06 EQ 1.0 -");
      assertThatThrownBy(() -> past.dryRun("Trades", plain))
          .hasMessageContaining("has kept no rows to show");
    }
    assertThat(refusal(node.run(load().showDiff(true))))
        .contains("Only a dry run can show its difference.");
  }

  @Test
  void aTimeIsAPointToo() {
    start(trading().segments(2));
    run(replace(MON, trade(MON, "a")));
    Outcome second = run(replace(TUE, trade(TUE, "b")));
    run(replace(MON, trade(MON, "c")));

    try (PastReader past = new PastReader(node)) {
      assertThat(past.asOf(second.time().toString(), "Trades", Condition.all()))
          .containsExactly(trade(MON, "a"));
      assertThat(past.asOf(second.time().plusMillis(1).toString(), "Trades", Condition.all()))
          .containsExactly(trade(MON, "a"), trade(TUE, "b"));
      assertThat(past.asOf("start", "Trades", Condition.all())).isEmpty();
      assertThatThrownBy(() -> past.asOf("0:9", "Trades", Condition.all()))
          .hasMessageStartingWith("That point lies in the future, since the token is now 0:3.");
    }
  }

  @Test
  void thePastHasThePresentColumns() {
    start(shaped(ColumnType.INT, "Old"));
    run(load(Row.of("Day", 1, "Id", "a", "Old", "x")));
    snapshot();
    run(load(Row.of("Day", 2, "Id", "b", "Old", "y")));
    start(shaped(ColumnType.LONG, "New").dropped("Trades.Old"));
    run(load(Row.of("Day", 1L, "Id", "a", "New", "z")).id("later"));

    try (PastReader past = new PastReader(node)) {
      assertThat(past.asOf("0:1", "Trades", Condition.all()))
          .containsExactly(Row.of("Day", 1L, "Id", "a", "New", null));
      assertThat(past.diff("Trades", "0:1", null))
          .containsExactly("updated 1 a - z", "inserted 2 b - -");
      assertThat(past.trace("Trades", Scope.of("Day", 1L)))
          .containsExactly(
              "inserted 0:0 LOAD - - topic trades 1 a -",
              "updated later LOAD - - topic trades 1 a z");
    }
  }

  @Test
  void whereThePastIsTrimmedItSaysSoAndAnOutcomeStaysWithItsRows() {
    start(keeping(1));
    run(replace(MON, trade(MON, "a")).id("monday").actor("ann"));
    run(replace(TUE, trade(TUE, "a")).id("replaced"));
    run(replace(TUE, trade(TUE, "b")).id("tuesday"));
    run(replace(WED, trade(WED, "a")).id("unloaded"));
    node.time = node.time.plus(Duration.ofDays(40));
    run(Command.unload("trades").scope("Day", WED));
    run(load());
    assertThat(node.keptOutcome("replaced")).as("while undo reaches it").isPresent();

    snapshot();
    node.time = node.time.plus(Duration.ofDays(40));
    StoredSnapshot oldest = snapshotAfterAnotherDay();
    run(load(trade(MON, "a", "EQ", 2)).id("fix"));

    assertThat(
            Stream.of("monday", "replaced", "tuesday", "unloaded")
                .filter(id -> node.keptOutcome(id).isPresent()))
        .containsExactly("monday", "tuesday");
    try (Reading reading = node.loader.read(Duration.ZERO)) {
      assertThat(reading.historyTrimmedBefore()).isPresent();
    }
    try (PastReader past = new PastReader(node)) {
      assertThat(past.trace("Trades", MONDAYS_A))
          .containsExactly(
              "kept monday REPLACE ann - topic trades 2026-01-05 a EQ 1.0",
              "updated fix LOAD - - topic trades 2026-01-05 a EQ 2.0");
      assertThat(
              past.<Optional<Instant>>read(all -> all.trace("Trades", MONDAYS_A).trimmedBefore()))
          .contains(oldest.taken());
      assertThatThrownBy(() -> past.asOf("0:1", "Trades", Condition.all()))
          .hasMessageStartingWith(
              "That point is out of reach, since the journal has been trimmed. The oldest snapshot has the token "
                  + oldest.token());
    }
    assertThat(run(replace(MON, trade(MON, "a")).id("monday").actor("ann")).duplicate())
        .as("an id that has expired")
        .isFalse();
  }

  @Test
  void aRestoreCanBeLimitedToSomeTables() {
    start(
        trading()
            .addTable(
                Table.named("Prices")
                    .column("Symbol", ColumnType.STRING)
                    .column("Price", ColumnType.DOUBLE)
                    .key("Symbol")
                    .build())
            .addTopic(inline("prices", "Prices")));
    run(replace(MON, trade(MON, "a")));
    run(Command.load("prices").rows(price("X", 1)));

    assertThat(refusal(node.run(restoreAll("start").tables(List.of("Trade")))))
        .contains("There is no table \"Trade\".");
    assertThat(refusal(node.run(restoreAll("start").tables(List.of("Totals")))))
        .contains("Table Totals is derived, and follows its inputs.");
    run(restoreAll("start").tables(List.of("Trades")));

    assertThat(node.rows("Trades")).isEmpty();
    assertThat(node.rows("Totals")).isEmpty();
    assertThat(node.rows("Prices")).containsExactly(price("X", 1));
  }

  private StoredSnapshot snapshotAfterAnotherDay() {
    run(replace(WED.plusDays(1), trade(WED.plusDays(1), "a")));
    return snapshot();
  }

  private DatasetBuilder shaped(ColumnType day, String column) {
    return Dataset.named("risk")
        .snapshots(keeping(3))
        .addTable(
            Table.named("Trades")
                .column("Day", day)
                .column("Id", ColumnType.STRING)
                .column(column, ColumnType.STRING)
                .key("Day", "Id")
                .partitionBy("Day")
                .build())
        .addTopic(inline("trades", "Trades"));
  }

  private Outcome run(Command.Builder command) {
    node.time = node.time.plusSeconds(1);
    return succeed(node, command);
  }

  private static Command.Builder replace(LocalDate day, Row... rows) {
    return Command.replace("trades").scope("Day", day).rows(rows);
  }
}
