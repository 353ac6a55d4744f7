package dev.loadline.processor.internal.history.recovery;

import static dev.loadline.processor.fixture.Trading.trading;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.fixture.OnSnapshottedNode;
import dev.loadline.processor.internal.history.maintenance.RestoreWindow;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class HistoryByTimeTest extends OnSnapshottedNode {

  private static final Duration HISTORY = Duration.ofDays(8);

  @Test
  void undoReachesBackThatFarHoweverManySnapshotsAreTakenAndLittleFurther() {
    start(keeping(2).history(HISTORY));
    Instant first = node.time;

    for (int hours = 0; hours < 30 * 24; hours += 8) {
      node.time = first.plus(Duration.ofHours(hours));
      snapshotAfter("t" + hours);

      String point = reach(1).earliestPoint().orElseThrow();
      if (hours < HISTORY.toHours()) {
        assertThat(point).isEqualTo("start");
      } else {
        assertThat(Instant.parse(point).minusSeconds(1))
            .isBetween(node.time.minus(HISTORY.plusDays(1)), node.time.minus(HISTORY));
      }
      assertThat(repository().contents().snapshots()).hasSizeLessThan(13);
    }

    assertThat(
            node.run(Command.restoreTo(reach(1).earliestPoint().orElseThrow()).all(true)).errors())
        .isEmpty();
  }

  @Test
  void commandsAreTrimmedOnlyBehindEverySegment() {
    start(trading().segments(2).snapshots(keeping(1).history(HISTORY)));
    add("a");
    node.retry();
    snapshotter(1).take();
    add("b");
    node.retry();
    snapshotter(0).take();
    node.time = node.time.plus(HISTORY);

    snapshotter(1).take();
    assertThat(node.commands.oldest()).hasToString("0:0");
    snapshotter(0).take();
    snapshotter(1).take();

    assertThat(node.commands.oldest()).hasToString("0:1");
    node.loseStore();
    node.restart();
    assertThat(tradeIds()).containsExactly("a", "b");
  }

  @Test
  void withoutAHistoryNoCommandIsTrimmed() {
    start(keeping(1));
    snapshotAfter("a");

    assertThat(journalStart()).isPositive();
    assertThat(node.commands.oldest()).hasToString("0:0");
  }

  private RestoreWindow reach(int segments) {
    return RestoreWindow.of(segments, node.loader.stores(), node.journal);
  }
}
