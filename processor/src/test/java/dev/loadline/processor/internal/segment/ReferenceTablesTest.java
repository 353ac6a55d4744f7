package dev.loadline.processor.internal.segment;

import static dev.loadline.processor.fixture.BookDesks.book;
import static dev.loadline.processor.fixture.BookDesks.booksTable;
import static dev.loadline.processor.fixture.BookDesks.deskTotal;
import static dev.loadline.processor.fixture.BookDesks.desks;
import static dev.loadline.processor.fixture.BookDesks.loadBooks;
import static dev.loadline.processor.fixture.BookDesks.rowsIn;
import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.TUE;
import static dev.loadline.processor.fixture.Trading.WED;
import static dev.loadline.processor.fixture.Trading.fixed;
import static dev.loadline.processor.fixture.Trading.trade;
import static dev.loadline.processor.fixture.Trading.trigger;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.fail;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Calculator;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.fixture.OnSteppedNode;
import dev.loadline.processor.fixture.SteppedNode;
import dev.loadline.processor.internal.ingest.InlineRows;
import dev.loadline.processor.internal.operation.SegmentActivity;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.source.Source;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Of four segments, Monday and Wednesday are segment 0's, and Tuesday is 1's. */
class ReferenceTablesTest extends OnSteppedNode {

  private final DatasetBuilder dataset = desks(4);

  @Test
  void aSourceIsReadOnceAndEverySegmentDerivesFromItsCopy() {
    AtomicInteger reads = new AtomicInteger();
    Source master =
        fetch -> InlineRows.deliver(List.of(book("EQ", "read " + reads.incrementAndGet())), fetch);
    startWithTrades(dataset.addTopic(Topic.named("master", master).into("Books").build()));

    Outcome outcome = node.run(Command.load("master"));

    assertThat(outcome.parts()).isEqualTo(4);
    assertThat(outcome.tables())
        .containsEntry("Books", new Outcome.TableCounts(1, 0))
        .containsEntry("Desks", new Outcome.TableCounts(1, 0))
        .containsEntry("DeskTotals", new Outcome.TableCounts(2, 2));
    assertThat(outcome.sources()).extracting(Outcome.SourceCounts::loaded).containsExactly(1L);
    assertThat(node.rows("Books")).containsExactly(book("EQ", "read 1"));
    assertThat(node.rows("DeskTotals"))
        .containsExactly(deskTotal(MON, "read 1", 1), deskTotal(TUE, "read 1", 1));
    assertEveryCopy("Desks", Row.of("Desk", "read 1"));
  }

  @Test
  void aChangeTakesEffectAtItsPlaceInTheStream() {
    List<String> seen = new ArrayList<>();
    node.start(
        dataset.addTrigger(
            "witness",
            trigger(
                "Trades Books",
                "",
                (tx, context) ->
                    tx.added("Trades")
                        .forEach(
                            row -> seen.add(row.get("Id") + "" + tx.query("Books").count())))));

    node.send(load(trade(TUE, "before")).scope("Day", TUE));
    node.send(loadBooks(book("EQ", "A")));
    node.send(load(trade(TUE, "after")).scope("Day", TUE));
    node.settle();

    assertThat(seen).containsExactly("before0", "after1");
  }

  @Test
  void anAssertionThatFailsInOneSegmentLetsNoneCommit() {
    node.start(dataset);
    node.run(load(trade(TUE, "a")).scope("Day", TUE));

    Outcome outcome = node.run(loadBooks(book("EQ", "closed")).id("close"));

    assertThat(outcome.parts()).isEqualTo(1);
    assertThat(outcome.errors())
        .extracting(LoadError::message)
        .containsExactly("A closed desk has a trade of 2026-01-06.");
    assertThat(node.keptOutcome("close")).contains(outcome);
    assertEveryCopy("Books");
    assertThat(node.run(loadBooks(book("EQ", "open")).id("close")).errors()).isEmpty();
  }

  @Test
  void oneCommandLoadsReferenceAndDatedTopicsOrNeither() {
    node.start(
        dataset
            .addTopic(fixed("open", book("EQ", "A")).into("Books").build())
            .addTopic(fixed("close", book("EQ", "closed")).into("Books").build()));

    assertThat(
            node.run(Command.load("close", "trades").rows(trade(TUE, "a")).scope("Day", TUE))
                .failed())
        .isTrue();
    assertEveryCopy("Books");
    node.run(Command.load("open", "trades").rows(trade(TUE, "a")).scope("Day", TUE));

    assertEveryCopy("Books", book("EQ", "A"));
    assertThat(node.rows("DeskTotals")).containsExactly(deskTotal(TUE, "A", 1));
  }

  @Test
  void aReplaceOfSeveralDatesCommitsForAllOrNone() {
    startWithTrades(dataset);
    node.run(loadBooks(book("X", "closed")));
    Scope week = Scope.EMPTY.with("Day", new Scope.Range(null, MON, null, WED));

    Outcome refused =
        node.run(
            Command.replace("trades").scope(week).rows(trade(MON, "b"), trade(TUE, "b", "X", 1)));
    assertThat(refused.failed()).isTrue();
    assertThat(node.rows("Trades")).containsExactly(trade(MON, "a"), trade(TUE, "a"));

    Outcome done =
        node.run(Command.replace("trades").scope(week).rows(trade(TUE, "b"), trade(WED, "b")));
    assertThat(done.tables()).containsEntry("Trades", new Outcome.TableCounts(2, 2));
    assertThat(node.rows("Trades")).containsExactly(trade(TUE, "b"), trade(WED, "b"));
  }

  @Test
  void rowsTooLargeToKeepAreReadFromTheLogAgain() {
    node.start(dataset);
    Random random = new Random(1);
    Row[] books =
        IntStream.range(0, 20_000)
            .mapToObj(i -> book(random.nextLong() + "" + random.nextLong(), "A"))
            .toArray(Row[]::new);

    assertThat(node.run(loadBooks(books)).errors()).isEmpty();

    assertThat(rowsIn("Books", node.loader, 3)).hasSize(20_000).isEqualTo(node.rows("Books"));
  }

  @Test
  void aReadSeesAJointCommandWholeOrNotAtAll() {
    startWithTrades(dataset);
    try (Reading early = node.loader.read(Duration.ZERO)) {
      assertThat(early.query("Books")).isEmpty();
      node.send(loadBooks(book("EQ", "A")));
      IntStream.range(0, 4).forEach(this::settle);

      assertThat(rowsIn("Books", node.loader, 3)).hasSize(1);
      assertThatThrownBy(() -> node.rows("DeskTotals"))
          .hasMessage(
              "Segment 0 cannot be read: it has yet to commit a command that other segments have, and a read never sees a part of one. See loadline status.");
      node.settle();
      assertThatThrownBy(() -> early.query("DeskTotals").where("Day", TUE).list())
          .hasMessage(
              "A command for all segments was committed before this read came to segment 1, and a read never sees a part of one. Read again.");
    }
    assertThat(node.rows("DeskTotals"))
        .containsExactly(deskTotal(MON, "A", 1), deskTotal(TUE, "A", 1));
  }

  @Test
  void whatAllHaveAgreedToIsCommittedAfterAKillUnderAnotherDataset() {
    startWithTrades(dataset);
    StreamPosition position = node.send(loadBooks(book("EQ", "A")));
    IntStream.range(0, 4).forEach(this::settle);

    node.loseStore();
    node.start(
        desks(4, booksTable().column("Region", ColumnType.STRING))
            .addTrigger("never", trigger("Books", "", (tx, context) -> fail("It ran again."))));

    assertThat(node.answerTo(position).errors()).isEmpty();
    assertEveryCopy("Books", Row.of("Book", "EQ", "Desk", "A", "Region", null));
    assertThat(node.rows("DeskTotals"))
        .containsExactly(deskTotal(MON, "A", 1), deskTotal(TUE, "A", 1));
  }

  @Test
  void aCommandThatOneSegmentHasPassedUnderAnOlderDatasetFails() {
    node.start(desks(4).addTopic(fixed("more", trade(TUE, "a")).into("Trades").build()));
    StreamPosition position = node.send(Command.load("more").scope("Day", TUE));
    settle(2);
    node.loader.workers().get(2).release();

    node.start(
        desks(4)
            .addTopic(
                fixed("more", trade(TUE, "a").with("Desk", "A"))
                    .into("Trades")
                    .into("Books")
                    .build()));

    assertThat(node.answerTo(position).errors())
        .extracting(LoadError::message)
        .containsExactly(
            "The dataset changed while this command waited, and a segment had passed it by then. Nothing was changed. Send it again.");
    assertThat(node.run(loadBooks(book("EQ", "A"))).errors()).isEmpty();
  }

  @Test
  void segmentsThatNumberTheirColumnsDifferentlyGetEqualRows() {
    node.start(dataset);
    node.open(desks(4, booksTable().column("Z", ColumnType.INT)));
    settle(2);
    node.start(desks(4, booksTable().column("Y", ColumnType.STRING).column("Z", ColumnType.INT)));
    Row row = Row.of("Book", "EQ", "Desk", "A", "Y", "y", "Z", 7);

    assertThat(node.run(loadBooks(row)).errors()).isEmpty();

    assertEveryCopy("Books", row);
  }

  @Test
  void codeThatWouldMakeTheCopiesDifferFailsTheCommand() {
    AtomicInteger chance = new AtomicInteger();
    node.start(
        dataset.replaceTrigger(
            "desks",
            trigger(
                "Books",
                "Desks",
                (tx, context) ->
                    tx.upsert("Desks", Row.of("Desk", "" + chance.incrementAndGet())))));

    assertThat(node.run(loadBooks(book("EQ", "A"))).errors())
        .containsExactly(
            LoadError.of(
                ErrorCode.SEGMENTS_DISAGREE,
                "Segments 0 and 1 disagree on the rows of Desks. Nothing was changed. Code that writes a reference table runs in every segment, so it may use neither a clock nor chance, nor anything outside the transaction."));
    assertEveryCopy("Books");
  }

  @Test
  void aResendIsADuplicateAndADryRunCountsReferenceRowsOnce() {
    startWithTrades(dataset);
    Outcome first = node.run(loadBooks(book("EQ", "A")).id("books"));

    Outcome again = node.run(loadBooks(book("EQ", "A")).id("books"));
    Outcome trial = node.run(loadBooks(book("EQ", "B")).dryRun(true));

    assertThat(again.duplicate()).isTrue();
    assertThat(again.tables()).isEqualTo(first.tables());
    assertThat(trial.diff()).containsEntry("Books", new Outcome.TableDiff(0, 1, 0, 0));
    assertEveryCopy("Books", book("EQ", "A"));
  }

  @Test
  void anIdThatAnySegmentKnowsIsRefused() {
    node.start(dataset);
    node.run(load(trade(TUE, "a")).id("eod").scope("Day", TUE));

    assertThat(node.run(loadBooks(book("EQ", "A")).id("eod")).errors())
        .extracting(LoadError::code)
        .containsExactly(ErrorCode.ID_REUSED);
    assertEveryCopy("Books");
  }

  @Test
  void unloadRestoreAndReplayKeepTheCopiesEqual() {
    startWithTrades(dataset);
    node.run(loadBooks(book("EQ", "A"), book("FX", "B")));
    Outcome unload = node.run(Command.unload("books").scope("Book", "EQ"));
    assertEveryCopy("Books", book("FX", "B"));

    node.run(Command.restoreTo(unload.position()).scope("Book", "EQ"));
    assertEveryCopy("Books", book("EQ", "A"), book("FX", "B"));
    Outcome replay = node.run(Command.replayFrom("start"));

    assertThat(replay.errors()).isEmpty();
    assertThat(replay.tables().values()).allMatch(new Outcome.TableCounts(0, 0)::equals);
    assertThat(node.rows("DeskTotals"))
        .containsExactly(deskTotal(MON, "A", 1), deskTotal(TUE, "A", 1));
  }

  @Test
  void aCommandThatWaitsForAStoppedSegmentSaysSoAndCanBeCancelled() {
    node.start(dataset);
    node.loader.workers().get(2).release();
    StreamPosition position = node.send(loadBooks(book("EQ", "A")).id("books"));
    node.settle();
    assertThat(node.loader.progress(0))
        .contains(
            new SegmentActivity.Progress(
                "books", SegmentActivity.Phase.WAITING, "for segment 2", 0, 0, 0));

    node.loader.cancel(position, Set.of(0, 1, 2, 3));
    node.settle();

    assertThat(node.answerTo(position).errors())
        .extracting(LoadError::message)
        .containsExactly(
            "An operator cancelled this command. Nothing was changed. To run it, send it again.");
    node.loader.workers().get(2).resume();
    node.settle();
    assertEveryCopy("Books");
  }

  @Test
  void aLoadOfSeveralDatesRefusesWhatNeedsRowsOfOtherSegments() {
    Calculator lookUp = (row, context) -> context.tables().query("Totals").count();
    node.start(
        dataset
            .addTopic(
                Topic.named("patches", Source.inline())
                    .into("Trades")
                    .optionalColumns("Pv")
                    .build())
            .addTopic(
                Topic.named("counted", Source.inline())
                    .channel(Channel.into("Trades").calculate("Pv", lookUp).build())
                    .build()));

    assertThat(node.run(Command.load("patches").rows(trade(TUE, "a"))).errors())
        .extracting(LoadError::message)
        .containsExactly(
            "Topic patches has optionalColumns, whose stored values a LOAD keeps, and those lie in 4 segments. Nothing was changed. Name exactly one Day in the scope, or use REPLACE.");
    assertThat(
            node.run(Command.load("counted").rows(trade(TUE, "a"))).errors().getFirst().message())
        .contains(
            "A channel can look up the partitioned table Totals only if the scope names exactly one Day");
  }

  @Test
  void aReferenceTableCannotBeDerivedFromAPartitionedOne() {
    dataset.replaceTrigger("desks", trigger("Trades", "Desks", (tx, context) -> {}));

    assertThatThrownBy(dataset::build)
        .hasMessageContaining(
            "Trigger desks writes the reference table Desks and uses Trades, of which each segment sees only its share, so the copies would differ.");
  }

  @Test
  void theVoteLogIsTrimmedEvenIfEveryCommandFails() {
    node.start(dataset);

    IntStream.range(0, 600).forEach(i -> node.send(Command.load("unknown")));
    node.settle();
    node.run(Command.load("unknown"));
    assertThat(node.journal.votes().oldest()).isPositive();
    node.restart();

    assertThat(node.outcomes()).hasSize(601);
    assertThat(node.run(loadBooks(book("EQ", "A"))).errors()).isEmpty();
  }

  private void startWithTrades(DatasetBuilder builder) {
    node.start(builder);
    node.run(load(trade(MON, "a")).scope("Day", MON));
    node.run(load(trade(TUE, "a")).scope("Day", TUE));
  }

  private void settle(int segment) {
    SteppedNode.settle(node.loader.workers().get(segment));
  }

  private void assertEveryCopy(String table, Row... rows) {
    for (int segment = 0; segment < 4; segment++) {
      assertThat(rowsIn(table, node.loader, segment))
          .as("segment " + segment)
          .containsExactly(rows);
    }
  }
}
