package dev.loadline.processor.internal.history.replay;

import static dev.loadline.processor.fixture.RewindFixture.doubling;
import static dev.loadline.processor.fixture.RewindFixture.refusal;
import static dev.loadline.processor.fixture.RewindFixture.restoreAll;
import static dev.loadline.processor.fixture.RewindFixture.rowsChanged;
import static dev.loadline.processor.fixture.RewindFixture.stamped;
import static dev.loadline.processor.fixture.RewindFixture.succeed;
import static dev.loadline.processor.fixture.RewindFixture.withTally;
import static dev.loadline.processor.fixture.RewindFixture.wrongTotals;
import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.TUE;
import static dev.loadline.processor.fixture.Trading.inline;
import static dev.loadline.processor.fixture.Trading.tables;
import static dev.loadline.processor.fixture.Trading.total;
import static dev.loadline.processor.fixture.Trading.trade;
import static dev.loadline.processor.fixture.Trading.tradesTable;
import static dev.loadline.processor.fixture.Trading.trading;
import static dev.loadline.processor.fixture.Trading.trigger;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Unload;
import dev.loadline.processor.fixture.OnSteppedNode;
import dev.loadline.processor.internal.ingest.InlineRows;
import dev.loadline.processor.internal.operation.SegmentActivity;
import dev.loadline.processor.source.Source;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class ReplayTest extends OnSteppedNode {

  private static DatasetBuilder wrong() {
    return trading().replaceTrigger("totals", wrongTotals());
  }

  private void loadWithAWrongTriggerAndFixIt() {
    node.start(wrong());
    node.run(load(trade(MON, "a", "EQ", 5)).id("first"));
    node.run(load(trade(TUE, "b", "EQ", 7)).id("second"));
    node.start(trading());
  }

  @Test
  void aFixedTriggerDerivesEverythingAgainInOneNewOperation() {
    loadWithAWrongTriggerAndFixIt();
    int commits = node.journal.groupSizes.size();

    Outcome replay = succeed(node, Command.replayFrom("start").id("fix"));

    assertThat(node.rows("Totals")).containsExactly(total(MON, "EQ", 5), total(TUE, "EQ", 7));
    assertThat(replay.tables())
        .containsEntry("Totals", new Outcome.TableCounts(2, 0))
        .containsEntry("Trades", new Outcome.TableCounts(0, 0));
    assertThat(replay.token()).isEqualTo("0:3");
    assertThat(node.journal.groupSizes).hasSize(commits + 1);
    node.loseStore();
    node.restart();
    assertThat(node.rows("Totals")).containsExactly(total(MON, "EQ", 5), total(TUE, "EQ", 7));
  }

  @Test
  void aFixedTriggerMayReadAndWritePartitionsThatNoLaterCommandTouched() {
    DatasetBuilder before =
        trading().replaceTrigger("totals", trigger("Trades", "Totals", (tx, context) -> {}));
    node.start(trading());
    node.run(load(trade(MON, "a", "EQ", 5), trade(MON, "b", "FX", 1)));
    node.start(before);
    node.run(load(trade(TUE, "c", "EQ", 7)).id("second"));
    node.start(
        trading()
            .replaceTrigger(
                "totals",
                trigger(
                    "Trades",
                    "Totals",
                    (tx, context) ->
                        tx.upsert(
                            "Totals", total(MON, "EQ", (double) tx.query("Trades").count())))));

    succeed(node, Command.replayFrom("second"));

    assertThat(node.rows("Totals")).containsExactly(total(MON, "EQ", 3), total(MON, "FX", 1));
  }

  @Test
  void commitsThatChangedOnlyOtherPartitionsArePassedOver() {
    node.start(trading());
    node.run(load(trade(MON, "a", "EQ", 5)));
    Random random = new Random(1);
    for (int i = 0; i < 40; i++) {
      node.run(load(trade(TUE, new BigInteger(400_000, random).toString(16), "EQ", 1)));
    }
    node.run(load(trade(MON, "a", "EQ", 6)).id("late"));
    node.journal.followedFrom.clear();

    succeed(node, Command.replayFrom("late"));

    assertThat(node.journal.followedFrom).anyMatch(offset -> offset > 40);
    assertThat(node.rows("Totals")).containsExactly(total(MON, "EQ", 6), total(TUE, "EQ", 40));
  }

  @Test
  void aDryRunShowsTheDifferenceAndCommitsNothing() {
    loadWithAWrongTriggerAndFixIt();

    Outcome dry = succeed(node, Command.replayFrom("start").dryRun(true));

    assertThat(dry.diff()).containsEntry("Totals", new Outcome.TableDiff(0, 2, 0, 0));
    assertThat(node.rows("Totals")).containsExactly(total(MON, "EQ", 6), total(TUE, "EQ", 8));
  }

  @Test
  void onlyOperationsAfterThePointRunAgainAndTheyGetTheirOwnContext() {
    List<String> seen = new ArrayList<>();
    node.start(
        trading()
            .addTrigger(
                "spy",
                trigger(
                    "Trades",
                    "Days",
                    (tx, context) ->
                        seen.add(
                            "%s %s %s %s %s"
                                .formatted(
                                    context.commandId(),
                                    context.operationType(),
                                    context.topics(),
                                    context.scope().value("Day").map(Object::getClass),
                                    context.time())))));
    node.run(load(trade(MON, "a")).id("first"));
    node.run(
        Command.replace("trades").scope("Day", "2026-01-05").rows(trade(MON, "b")).id("second"));
    node.time = node.time.plusSeconds(5);
    node.run(Command.rebuild("trades").id("third"));
    List<String> original = List.copyOf(seen);
    node.run(load(trade(MON, "c")).dryRun(true));
    node.run(load(trade(MON, "d"), trade(MON, "d")));
    node.run(Command.rebuild("trades").id("third"));
    node.run(Command.replayFrom("third"));
    node.time = node.time.plusSeconds(5);
    seen.clear();

    succeed(node, Command.replayFrom("second"));

    assertThat(seen).isEqualTo(original.subList(1, 3));
  }

  @Test
  void noSourceCalculatorOrRowTriggerRunsAgain() {
    AtomicInteger calls = new AtomicInteger();
    Source source =
        fetch -> {
          calls.incrementAndGet();
          InlineRows.deliver(List.of(trade(MON, "a")), fetch);
        };
    Channel channel =
        Channel.into("Trades")
            .calculate("Pv", (row, context) -> (double) calls.incrementAndGet())
            .build();
    node.start(stamped().addTopic(Topic.named("feed", source).channel(channel).build()));
    succeed(node, Command.load("feed"));
    succeed(node, Command.load("feed"));
    int before = calls.get();

    assertThat(rowsChanged(succeed(node, Command.replayFrom("start")))).isZero();

    assertThat(calls).hasValue(before);
    assertThat(node.rows("Totals"))
        .singleElement()
        .extracting(row -> row.get("Stamp"))
        .isEqualTo(2);
  }

  @Test
  void anUnloadSelectsAnewAmongWhatTheFixedTriggerLeft() {
    node.start(
        trading()
            .addTrigger(
                "rebook",
                trigger(
                    "Trades",
                    "Trades",
                    (tx, context) ->
                        tx.added("Trades")
                            .list()
                            .forEach(row -> tx.upsert("Trades", row.with("Book", "FX"))))));
    node.run(load(trade(MON, "a", "EQ", 1), trade(MON, "b", "FX", 2)));
    node.run(Command.unload("trades").scope("Book", "FX"));
    assertThat(node.rows("Trades")).isEmpty();
    node.start(trading());

    succeed(node, Command.replayFrom("start"));

    assertThat(node.rows("Trades")).containsExactly(trade(MON, "a", "EQ", 1));
  }

  @Test
  void anUnloadByCodeRemovesTheRowsThatItRemovedThen() {
    AtomicReference<String> doomed = new AtomicReference<>("a");
    Unload unload =
        Unload.where(
            context ->
                Condition.matching("doomed", row -> row.getString("Id").equals(doomed.get())));
    DatasetBuilder dataset =
        trading()
            .addTopic(
                Topic.named("purge", Source.inline())
                    .channel(Channel.into("Trades").unload(unload).build())
                    .build());
    node.start(dataset);
    node.run(load(trade(MON, "a"), trade(MON, "b")));
    succeed(node, Command.unload("purge"));
    doomed.set("b");
    node.start(dataset.addTrigger("doubling", doubling()));

    succeed(node, Command.replayFrom("start"));

    assertThat(node.rows("Trades")).containsExactly(trade(MON, "b", "EQ", 2));
  }

  @Test
  void rowsOfAnEarlierSchemaAndOfARenamedTopicFeedANewTrigger() {
    node.start(tables(tradesTable()).addTopic(inline("old", "Trades")));
    node.run(Command.load("old").rows(trade(MON, "a", "EQ", 5)));
    node.start(withTally(trading(tradesTable().column("Note", ColumnType.STRING))));

    succeed(node, Command.replayFrom("start"));

    assertThat(node.rows("Trades")).containsExactly(trade(MON, "a", "EQ", 5).with("Note", null));
    assertThat(node.rows("Tally")).containsExactly(Row.of("Day", MON, "Count", 1));
  }

  @Test
  void aRestoreIsATopicStepFromWhichAFixedTriggerDerivesAnew() {
    node.start(wrong());
    node.run(load(trade(MON, "a", "EQ", 5)));
    node.run(load(trade(MON, "a", "EQ", 500)).id("bad"));
    succeed(node, restoreAll("bad"));
    node.start(trading());

    succeed(node, Command.replayFrom("start"));

    assertThat(node.rows("Trades")).containsExactly(trade(MON, "a", "EQ", 5));
    assertThat(node.rows("Totals")).containsExactly(total(MON, "EQ", 5));
  }

  @Test
  void anEarlierReplayIsNothingToALaterOne() {
    loadWithAWrongTriggerAndFixIt();
    succeed(node, Command.replayFrom("start"));
    node.start(wrong());

    succeed(node, Command.replayFrom("start"));

    assertThat(node.rows("Totals")).containsExactly(total(MON, "EQ", 6), total(TUE, "EQ", 8));
  }

  @Test
  void aTriggerThatFailsOnAnOldOperationFailsTheReplayAndNamesIt() {
    loadWithAWrongTriggerAndFixIt();
    node.start(
        trading()
            .addTrigger(
                "picky",
                trigger(
                    "Trades",
                    "Days",
                    (tx, context) -> {
                      if (context.commandId().equals("second")) {
                        throw new IllegalStateException("no Tuesdays");
                      }
                    })));

    Outcome failed = node.run(Command.replayFrom("start"));

    assertThat(refusal(failed))
        .startsWith("TRIGGER_FAILED Trigger picky failed")
        .contains("no Tuesdays");
    assertThat(failed.errors().getLast().message())
        .isEqualTo(
            "That happened while replaying the command \"second\" of 2026-01-01T00:00:00Z. Fix the trigger, or replay from 0:2, just after that command.");
    assertThat(node.rows("Totals")).containsExactly(total(MON, "EQ", 6), total(TUE, "EQ", 8));
  }

  @Test
  void readersKeepTheOldRowsWhileItRunsAndAKillLosesNothing() {
    loadWithAWrongTriggerAndFixIt();
    AtomicReference<List<Row>> readMeanwhile = new AtomicReference<>();
    AtomicReference<SegmentActivity.Progress> progress = new AtomicReference<>();
    node.start(
        trading()
            .addTrigger(
                "killer",
                trigger(
                    "Totals",
                    "Days",
                    (tx, context) -> {
                      if (context.commandId().equals("second") && readMeanwhile.get() == null) {
                        readMeanwhile.set(node.rows("Totals"));
                        progress.set(node.loader.progress(0).orElseThrow());
                        node.loader.close();
                      }
                    })));
    StreamPosition replay = node.send(Command.replayFrom("start").id("fix"));
    node.settle();
    assertThat(node.partsFor(replay)).isEmpty();

    node.restart();

    assertThat(readMeanwhile.get()).containsExactly(total(MON, "EQ", 6), total(TUE, "EQ", 8));
    assertThat(progress.get().id()).isEqualTo("fix");
    assertThat(progress.get().phase()).isEqualTo(SegmentActivity.Phase.REPLAYING);
    assertThat(progress.get().bytesRead()).isStrictlyBetween(0L, progress.get().totalBytes());
    assertThat(node.answerTo(replay).failed()).isFalse();
    assertThat(node.rows("Totals")).containsExactly(total(MON, "EQ", 5), total(TUE, "EQ", 7));
  }
}
