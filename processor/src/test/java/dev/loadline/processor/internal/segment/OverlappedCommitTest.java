package dev.loadline.processor.internal.segment;

import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.total;
import static dev.loadline.processor.fixture.Trading.trade;
import static dev.loadline.processor.fixture.Trading.trading;
import static dev.loadline.processor.fixture.Trading.trigger;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.worker.SegmentWorker;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.fixture.OnSteppedNode;
import dev.loadline.processor.fixture.UnreliableJournal;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Four commands fill a batch, and their commit is held on its thread until a test lets it go. */
class OverlappedCommitTest extends OnSteppedNode {

  private final CompletableFuture<Boolean> reachedJournal = new CompletableFuture<>();
  private final CompletableFuture<Boolean> mayCommit = new CompletableFuture<>();
  private final Map<String, Runnable> during = new HashMap<>();
  private SegmentWorker worker;

  @BeforeEach
  void sendFirstGroup() {
    node.start(
        trading()
            .addTrigger(
                "last",
                trigger(
                    "Totals",
                    "",
                    (tx, context) -> {
                      node.time = node.time.plusMillis(50);
                      Objects.<Runnable>requireNonNullElse(
                              during.remove(context.commandId()), () -> {})
                          .run();
                    })));
    node.run(load());
    node.journal.groupSizes.clear();
    worker = node.loader.workers().getFirst();
    for (int number = 1; number <= 4; number++) {
      node.send(numbered(number));
    }
    node.journal.nextCommits.add(
        commit -> {
          reachedJournal.complete(true);
          return mayCommit.join() ? commit.get() : UnreliableJournal.unknown();
        });
  }

  @AfterEach
  void endCommit() {
    mayCommit.complete(false);
  }

  @Test
  void theNextGroupSeesTheRowsAndIdsOfACommitUnderWayAndReadersDoNot() {
    StreamPosition resent = node.send(numbered(1));
    node.send(numbered(5));
    during.put("c5", () -> mayCommit.complete(true));

    beginCommit();

    assertUnreadable();
    assertThat(node.outcomes()).hasSize(1);
    assertThat(worker.status().storedToken()).hasToString("0:1");

    node.settle();

    assertThat(node.journal.groupSizes).containsExactly(4, 2);
    assertThat(node.answerTo(resent).duplicate()).isTrue();
    assertThat(node.rows("Totals")).containsExactly(total(MON, "EQ", 15));
  }

  @Test
  void aLostCommitTakesTheGroupOnTopOfItAlongAndBothRunAgain() {
    node.send(numbered(5));
    during.put("c5", () -> mayCommit.complete(false));

    node.settle();

    assertThat(node.fault()).contains("A commit's result is unknown");
    assertThat(node.outcomes()).hasSize(1);

    node.retry();

    assertThat(node.outcomes())
        .extracting(Outcome::id)
        .containsExactly("0:0", "c1", "c2", "c3", "c4", "c5");
    assertThat(node.rows("Totals")).containsExactly(total(MON, "EQ", 15));
  }

  @Test
  void cancellingALaterCommandLeavesTheCommitAlone() {
    StreamPosition cancelled = node.send(numbered(5));
    during.put(
        "c5",
        () -> {
          node.loader.cancel(cancelled, Set.of(0));
          mayCommit.complete(true);
          Thread.interrupted();
          node.loader.view(0, Duration.ofSeconds(30)).close();
        });

    beginCommit();
    node.settle();

    assertThat(node.answerTo(cancelled).errors().getFirst().code()).isEqualTo(ErrorCode.CANCELLED);
    assertThat(node.rows("Totals")).containsExactly(total(MON, "EQ", 10));
  }

  @Test
  void aReleaseWaitsForTheCommitAndStoresItsToken() {
    node.send(numbered(5));
    beginCommit();

    mayCommit.complete(true);
    worker.release();

    assertThat(worker.status().storedToken()).hasToString("0:5");
    assertThat(node.outcomes()).hasSize(5);
  }

  @Test
  void aRestoreFindsItsPointInTheCommitUnderWay() {
    node.send(numbered(5));
    StreamPosition restore = node.send(Command.restoreTo("c3").all(true));
    during.put("c5", () -> mayCommit.complete(true));

    node.settle();

    assertThat(node.answerTo(restore).errors()).isEmpty();
    assertThat(node.rows("Totals")).containsExactly(total(MON, "EQ", 3));
  }

  private void beginCommit() {
    worker.step();
    reachedJournal.join();
  }

  private static Command.Builder numbered(int number) {
    return load(trade(MON, "t" + number, "EQ", number)).id("c" + number);
  }
}
