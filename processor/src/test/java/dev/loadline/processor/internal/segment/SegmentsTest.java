package dev.loadline.processor.internal.segment;

import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.TUE;
import static dev.loadline.processor.fixture.Trading.WED;
import static dev.loadline.processor.fixture.Trading.day;
import static dev.loadline.processor.fixture.Trading.fixed;
import static dev.loadline.processor.fixture.Trading.trade;
import static dev.loadline.processor.fixture.Trading.trading;
import static dev.loadline.processor.fixture.Trading.trigger;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Unload;
import dev.loadline.processor.fixture.OnSteppedNode;
import dev.loadline.processor.fixture.SteppedNode;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.store.Condition;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Of four segments, Monday and Wednesday are segment 0's, Tuesday is 1's and Thursday is 2's. */
class SegmentsTest extends OnSteppedNode {

  private static final LocalDate THU = WED.plusDays(1);

  private final DatasetBuilder dataset = trading().segments(4);

  @Test
  void eachLoadIsAnsweredByItsOwnerAndReadsSpanThemInKeyOrder() {
    startWithFourDays();

    assertThat(node.outcomes())
        .extracting(Outcome::segment, Outcome::parts)
        .containsExactly(tuple(0, 1), tuple(1, 1), tuple(0, 1), tuple(2, 1));
    assertThat(node.rows("Days")).containsExactly(day(MON), day(TUE), day(WED), day(THU));
  }

  @Test
  void anUnloadByListIsAnsweredByEverySegment() {
    startWithFourDays();

    Outcome outcome =
        node.run(
            Command.unload("trades").id("two").scope(days(new Scope.AnyOf(List.of(MON, THU)))));

    assertThat(outcome.parts()).isEqualTo(4);
    assertThat(outcome.tables()).containsEntry("Trades", new Outcome.TableCounts(0, 2));
    assertThat(node.rows("Days")).containsExactly(day(TUE), day(WED));
    assertThat(node.keptOutcome("two")).contains(outcome);
  }

  @Test
  void anUnloadByRangeAndARebuildAreAnsweredByEverySegment() {
    startWithFourDays();

    assertThat(
            node.run(Command.unload("trades").scope(days(new Scope.Range(null, null, THU, null))))
                .parts())
        .isEqualTo(4);
    assertThat(node.run(Command.rebuild("trades")).parts()).isEqualTo(4);
    assertThat(node.rows("Days")).containsExactly(day(THU));
  }

  @Test
  void anIdHasNoOutcomeUntilEverySegmentThatItConcernsHasAnswered() {
    startWithFourDays();
    node.send(Command.rebuild("trades").id("two").scope(days(new Scope.AnyOf(List.of(MON, THU)))));

    SteppedNode.settle(node.loader.workers().get(0));
    assertThat(node.keptOutcome("two")).isEmpty();

    SteppedNode.settle(node.loader.workers().get(2));
    assertThat(node.keptOutcome("two").orElseThrow().parts()).isEqualTo(2);
  }

  @Test
  void aResentCommandIsNotJudgedByAnEarlierFailureInASegmentThatLags() {
    AtomicBoolean refusing = new AtomicBoolean();
    dataset.addTrigger(
        "keep",
        trigger(
            "Trades",
            "",
            (tx, context) -> {
              if (refusing.get()) {
                throw new IOException("not now");
              }
            }));
    startWithFourDays();
    Command.Builder rebuild = Command.rebuild("trades").id("all");
    refusing.set(true);
    node.run(rebuild);
    refusing.set(false);

    node.send(rebuild);
    SteppedNode.settle(node.loader.workers().getFirst());
    assertThat(node.keptOutcome("all")).isEmpty();

    node.settle();
    assertThat(node.keptOutcome("all").orElseThrow().failed()).isFalse();
  }

  @Test
  void aRebuildThatFailsInOneSegmentCanBeResentForThatOneAlone() {
    AtomicBoolean refusing = startRefusingTuesday();
    Command.Builder rebuild = Command.rebuild("trades").id("all");

    assertThat(node.run(rebuild).errors().getLast().message())
        .startsWith("The command was committed in segments 0, 2, 3, but not in segment 1");
    assertThat(node.keptOutcome("all").orElseThrow().failed()).isTrue();
    refusing.set(false);

    assertThat(node.run(rebuild).failed()).isFalse();
    assertThat(node.outcomes().stream().filter(Outcome::duplicate))
        .extracting(Outcome::segment)
        .containsExactlyInAnyOrder(0, 2, 3);
  }

  static Stream<Command.Builder> removalsOfMondayAndTuesday() {
    Scope list = days(new Scope.AnyOf(List.of(MON, TUE)));
    Scope range = days(new Scope.Range(null, null, WED, null));
    return Stream.of(list, range)
        .flatMap(
            scope ->
                Stream.of(
                    Command.unload("trades").scope(scope),
                    Command.restoreTo("start").scope(scope)));
  }

  @ParameterizedTest
  @MethodSource("removalsOfMondayAndTuesday")
  void aRemovalOfSeveralDaysCommitsInAllSegmentsOrInNone(Command.Builder removal) {
    startWithFourDays();
    node.run(Command.of(OperationType.SEAL, List.of()).scope("Day", TUE));
    removal.id("two");

    assertThat(node.run(removal).errors())
        .singleElement()
        .extracting(LoadError::code)
        .isEqualTo(ErrorCode.SEALED);
    assertThat(node.rows("Days")).containsExactly(day(MON), day(TUE), day(WED), day(THU));
    node.run(Command.of(OperationType.UNSEAL, List.of()).scope("Day", TUE));

    assertThat(node.run(removal).failed()).isFalse();
    assertThat(node.rows("Days")).containsExactly(day(WED), day(THU));
    assertThat(node.run(removal).duplicate()).isTrue();
  }

  /** Until the flag is cleared, a trigger fails in Tuesday's segment. */
  private AtomicBoolean startRefusingTuesday() {
    AtomicBoolean refusing = new AtomicBoolean();
    dataset.addTrigger(
        "keep",
        trigger(
            "Trades",
            "",
            (tx, context) -> {
              if (refusing.get() && tx.query("Trades").where("Day", TUE).count() > 0) {
                throw new IOException("not Tuesday");
              }
            }));
    startWithFourDays();
    refusing.set(true);
    return refusing;
  }

  @Test
  void anIdThatThreeCommandsTookStandsForTheFirstAndNamesTheOthers() {
    node.start(dataset);
    for (LocalDate date : List.of(THU, MON, TUE)) {
      node.run(load(trade(date, "a")).id("eod").scope("Day", date));
    }

    Outcome shown = node.keptOutcome("eod").orElseThrow();

    assertThat(shown.position()).isEqualTo("0:0");
    assertThat(shown.errors())
        .containsExactly(
            LoadError.of(
                ErrorCode.ID_REUSED,
                "This is the first command with the id \"eod\". A different one took it again and was committed in another segment, at 0:1, 0:2. Ask for that by its position, and give each command an id of its own."));
    try (Reading reading = node.loader.read(Duration.ZERO)) {
      assertThat(reading.outcome("eod", "0:2").orElseThrow().segment()).isEqualTo(1);
    }
  }

  @Test
  void aRecordThatIsNoCommandIsAnsweredOnceByTheFirstSegment() {
    node.start(dataset);
    node.commands.send(null);
    node.commands.send(new byte[0]);
    node.commands.send("{\"operation\": \"UNLOAD\", ".getBytes(UTF_8));

    node.settle();

    assertThat(node.outcomes())
        .hasSize(3)
        .allMatch(outcome -> outcome.failed() && outcome.segment() == 0 && outcome.parts() == 1);
  }

  @Test
  void aTriggerCannotWriteARowOfAnotherSegment() {
    node.start(
        dataset.addTrigger(
            "tomorrow", trigger("Trades", "Days", (tx, context) -> tx.upsert("Days", day(TUE)))));

    Outcome outcome = node.run(load(trade(MON, "a")).scope("Day", MON));

    assertThat(outcome.errors().getFirst().message())
        .startsWith(
            "Trigger tomorrow wrote a row of Days with Day \"2026-01-06\", which belongs to another segment. Nothing was changed.");
    assertThat(node.rows("Trades")).isEmpty();
  }

  @Test
  void anUnloadConditionStaysWithinTheScopesPartitionValue() {
    dataset.addTopic(
        fixed("equities")
            .channel(
                Channel.into("Trades")
                    .unload(Unload.where(context -> Condition.equal("Book", "EQ")))
                    .build())
            .build());
    startWithFourDays();

    node.run(Command.unload("equities").scope("Day", MON));

    assertThat(node.rows("Days")).containsExactly(day(TUE), day(WED), day(THU));
  }

  @Test
  void aSegmentThatOnlySkipsStillStoresItsToken() {
    startWithFourDays();

    node.retry();

    assertThat(node.loader.workers().getLast().status().storedToken()).hasToString("0:4");
    node.loseStore();
    node.reopen();
    node.loader.workers().getLast().step();
    assertThat(node.loader.workers().getLast().status().storedToken()).hasToString("0:4");
  }

  @Test
  void aStoppedSegmentFailsOnlyTheReadsThatNeedIt() {
    startWithFourDays();
    node.loader.workers().getFirst().release();

    assertUnreadable();
    try (Reading reading = node.loader.read(Duration.ZERO)) {
      assertThat(reading.query("Trades").where("Day", TUE)).containsExactly(trade(TUE, "a"));
    }
  }

  private void startWithFourDays() {
    node.start(dataset);
    for (LocalDate date : List.of(MON, TUE, WED, THU)) {
      node.run(load(trade(date, "a")).scope("Day", date));
    }
  }

  private static Scope days(Scope.Selection selection) {
    return Scope.EMPTY.with("Day", selection);
  }
}
