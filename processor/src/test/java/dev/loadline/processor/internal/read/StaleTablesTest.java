package dev.loadline.processor.internal.read;

import static dev.loadline.processor.fixture.RewindFixture.history;
import static dev.loadline.processor.fixture.RewindFixture.refusal;
import static dev.loadline.processor.fixture.RewindFixture.restoreAll;
import static dev.loadline.processor.fixture.RewindFixture.rowsChanged;
import static dev.loadline.processor.fixture.RewindFixture.succeed;
import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.TUE;
import static dev.loadline.processor.fixture.Trading.day;
import static dev.loadline.processor.fixture.Trading.fixed;
import static dev.loadline.processor.fixture.Trading.inline;
import static dev.loadline.processor.fixture.Trading.tables;
import static dev.loadline.processor.fixture.Trading.total;
import static dev.loadline.processor.fixture.Trading.trade;
import static dev.loadline.processor.fixture.Trading.tradesTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.checkpoint.internal.worker.Progress;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.fixture.OnSnapshottedNode;
import dev.loadline.processor.fixture.SteppedNode;
import dev.loadline.processor.internal.cluster.standby.Standby;
import dev.loadline.processor.internal.history.HistoryPage;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.processor.trigger.Transaction;
import dev.loadline.store.Aggregate;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Derived tables whose trigger has changed. Days is derived from Totals, and that from Trades. */
class StaleTablesTest extends OnSnapshottedNode {

  private static final String CHANGED =
      "Trigger totals is new or has changed, and has not been over the stored rows. Run loadline replay, or loadline rebuild on a topic that fires it.";

  /** Totals times a factor. One above 2 cannot bear a trade with a negative value. */
  private record Scaled(int factor, boolean isRebuilding, String fingerprint)
      implements DataOperationTrigger {

    static Scaled by(int factor, boolean rebuilding) {
      return new Scaled(factor, rebuilding, "Scaled code " + "%032d".formatted(factor));
    }

    /** As format 1 knew it, by the name of its class. */
    Scaled named() {
      return new Scaled(factor, isRebuilding, "Scaled");
    }

    @Override
    public Set<String> inputs() {
      return Set.of("Trades");
    }

    @Override
    public Set<String> outputs() {
      return Set.of("Totals");
    }

    @Override
    public void run(Transaction transaction, OperationContext context) {
      if (factor > 2 && transaction.query("Trades").stream().anyMatch(t -> t.getDouble("Pv") < 0)) {
        throw new IllegalStateException("a short position");
      }
      transaction.replace(
          "Totals",
          Condition.all(),
          transaction
              .query("Trades")
              .aggregate(List.of("Day", "Book"), Aggregate.sum("Pv"))
              .stream()
              .map(row -> row.with("Pv", row.getDouble("Pv") * factor))
              .toList());
    }
  }

  private DatasetBuilder bare() {
    return tables(tradesTable()).addTopic(inline("trades", "Trades")).snapshots(keeping(3));
  }

  private DatasetBuilder with(Scaled totals) {
    return bare()
        .addTrigger("totals", totals)
        .addTrigger("days", DataOperationTrigger.distinct("Totals", "Days"));
  }

  private void failBackfill() {
    start(with(Scaled.by(1, true)));
    succeed(node, load(trade(MON, "a", "EQ", -1)));
    start(with(Scaled.by(3, true)));
  }

  private Optional<String> fault() {
    return node.loader.staleness(0).fault();
  }

  private List<Outcome> backfills() {
    var all = new HistoryPage.Selection(null, 100, Instant.MIN, one -> one.id().equals("backfill"));
    return history(node, all).outcomes();
  }

  private static void assertRefused(Reading reading) {
    try (reading) {
      assertRefused("Totals", table -> reading.find(table, MON, "EQ"));
      for (String derived : List.of("Totals", "Days")) {
        assertRefused(derived, table -> reading.query(table).list());
        assertRefused(derived, table -> reading.query(table).count());
        assertRefused(derived, table -> reading.query(table).where("Day", TUE).list());
        assertRefused(derived, table -> reading.query(table).where("Day", TUE).count());
        assertRefused(derived, table -> reading.query(table).distinct("Day"));
      }
      assertThat(reading.query("Trades").count()).isOne();
    }
  }

  private static void assertRefused(String table, Consumer<String> read) {
    assertThatThrownBy(() -> read.accept(table))
        .isInstanceOf(StaleTableException.class)
        .hasMessageStartingWith(
            "Table %s is out of date in segment 0 and cannot be read, since trigger totals could not be backfilled. The cause: Trigger totals failed",
            table)
        .hasMessageContaining("a short position")
        .hasMessageEndingWith(
            "Correct the data and run loadline rebuild on a topic that fires it, or correct the trigger and restart.");
  }

  @Test
  void afterAFailedBackfillNoReadGetsItsTableOrThoseDerivedFromIt() {
    failBackfill();

    assertRefused(node.loader.read(Duration.ZERO));
    assertRefused(
        node.loader.read(segment -> node.loader.peek(segment).orElseThrow(), Duration.ZERO));
    assertThat(fault().orElseThrow())
        .startsWith(
            "Trigger totals could not be backfilled, so what it derives or checks is out of date. Commands still run, but reads of Days");

    snapshot();
    node.loseStore();
    node.restart();
    assertRefused(node.loader.read(Duration.ZERO));
  }

  @Test
  void aChannelThatLooksUpAStaleTableLoadsNothingUntilItIsRebuilt() {
    failBackfill();
    Channel copying =
        Channel.into("Copies")
            .calculate(
                "Pv",
                (row, context) -> context.tables().query("Totals").list().getFirst().get("Pv"))
            .build();
    Table.Builder copies =
        Table.named("Copies").column("Id", ColumnType.STRING).column("Pv", ColumnType.DOUBLE);
    start(
        with(Scaled.by(3, true))
            .addTable(copies.key("Id").build())
            .addTopic(fixed("copies", Row.of("Id", "a")).channel(copying).build()));

    assertThat(refusal(node.run(Command.load("copies"))))
        .contains("Table Totals is out of date and cannot be read", "a short position");

    node.send(load(trade(MON, "a", "EQ", 1)));
    node.send(Command.rebuild("trades").all(true));
    succeed(node, Command.load("copies"));
    assertThat(node.rows("Copies")).containsExactly(Row.of("Id", "a", "Pv", 3.0));
  }

  @Test
  void aStandbyRefusesAsLongAsTheOwnerDoes(@TempDir Path folder) {
    failBackfill();
    try (SteppedNode second = new SteppedNode(folder)) {
      second.journal.real = node.journal.real;
      second.open(with(Scaled.by(3, true)));
      Standby standby = new Standby(0, second.loader.stores(), second.journal, () -> second.time);
      follow(standby);
      assertRefused(second.loader.read(segment -> standby.view().orElseThrow(), Duration.ZERO));

      succeed(node, load(trade(MON, "a", "EQ", 1)));
      succeed(node, Command.rebuild("trades").all(true));
      follow(standby);

      try (Reading reading =
          second.loader.read(segment -> standby.view().orElseThrow(), Duration.ZERO)) {
        assertThat(reading.query("Totals")).containsExactly(total(MON, "EQ", 3));
      }
      standby.rest();
    }
    node.restart();
    assertThat(node.rows("Days")).containsExactly(day(MON));
    assertThat(backfills()).as("a rebuild leaves no backfill due").hasSize(1);
  }

  private static void follow(Standby standby) {
    Progress progress = Progress.BUSY;
    while (progress == Progress.BUSY) {
      progress = standby.step();
    }
  }

  @Test
  void aCorrectedTriggerOrATopicInItsPlaceEndsTheRefusal() {
    failBackfill();
    start(with(Scaled.by(2, true)));
    assertThat(node.rows("Totals")).containsExactly(total(MON, "EQ", -2));

    start(with(Scaled.by(3, true)));
    start(
        bare()
            .addTopic(inline("totals", "Totals"))
            .addTrigger("days", DataOperationTrigger.distinct("Totals", "Days")));
    assertThat(node.rows("Totals")).containsExactly(total(MON, "EQ", -2));
    assertThat(fault()).isEmpty();
  }

  @Test
  void aNewDerivedTableIsNotReadAsEmptyFromASegmentThatHasYetToFillIt(@TempDir Path folder) {
    start(bare());
    succeed(node, load(trade(MON, "a")));
    try (SteppedNode newer = new SteppedNode(folder)) {
      newer.journal.real = node.journal.real;
      newer.open(
          bare()
              .addTable(Table.named("Books").column("Book", ColumnType.STRING).key("Book").build())
              .addTrigger("books", DataOperationTrigger.distinct("Trades", "Books")));

      try (Reading reading =
          newer.loader.read(id -> node.loader.view(id, Duration.ZERO), Duration.ZERO)) {
        assertThatThrownBy(() -> reading.query("Books").list())
            .hasMessage(
                "Table Books is out of date in segment 0 and cannot be read, since its trigger has yet to run there. Restart the remaining nodes with the newest dataset.");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aChangedTriggerThatIsNotRebuildingIsAFaultUntilAReplayOrARebuild(boolean replay) {
    start(with(Scaled.by(1, false)));
    succeed(node, load(trade(MON, "a")));
    start(with(Scaled.by(2, false)));
    assertThat(node.rows("Totals")).containsExactly(total(MON, "EQ", 1));
    Command.Builder mend =
        replay ? Command.replayFrom("start") : Command.rebuild("trades").all(true);

    succeed(node, load(trade(TUE, "b")));
    succeed(node, mend.dryRun(true));
    node.loseStore();
    start(
        with(Scaled.by(2, false))
            .addTrigger("more", DataOperationTrigger.distinct("Trades", "Days")));
    assertThat(fault()).hasValue(CHANGED);
    assertThat(node.loader.staleness(0).failures()).isEmpty();

    succeed(node, mend.dryRun(false));
    assertThat(fault()).isEmpty();
    node.restart();
    assertThat(fault()).isEmpty();
  }

  @Test
  void aChangeBeforeAnyRowIsNoFault() {
    start(with(Scaled.by(1, false)));
    start(with(Scaled.by(2, false)));

    assertThat(fault()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTriggerThatWasStoredByItsClassAloneIsTakenAsItIs(boolean rebuilding) {
    start(with(Scaled.by(1, rebuilding).named()));
    succeed(node, load(trade(MON, "a")));
    Outcome second = succeed(node, load(trade(TUE, "b")));

    start(with(Scaled.by(1, rebuilding)));

    assertThat(fault()).isEmpty();
    assertThat(backfills()).isEmpty();
    assertThat(succeed(node, restoreAll(second.position())).steps())
        .as("its rows are put back, as for any unchanged trigger")
        .isEmpty();

    start(with(Scaled.by(2, rebuilding)));
    assertThat(fault()).isEqualTo(rebuilding ? Optional.empty() : Optional.of(CHANGED));
    succeed(node, restoreAll(second.token()));
    assertThat(node.rows("Totals")).containsExactly(total(MON, "EQ", 2), total(TUE, "EQ", 2));
  }

  @Test
  void aRebuildingTriggerThatChangedUnderTheNameOfItsClassIsBackfilled() {
    start(with(Scaled.by(1, true).named()));
    succeed(node, load(trade(MON, "a")));

    start(with(Scaled.by(2, true)));

    List<Row> doubled = List.of(total(MON, "EQ", 2));
    assertThat(node.rows("Totals")).isEqualTo(doubled);
    assertThat(rowsChanged(succeed(node, Command.replayFrom("start")))).isZero();
  }
}
