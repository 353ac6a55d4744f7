package dev.loadline.processor.internal.cluster.standby;

import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.TUE;
import static dev.loadline.processor.fixture.Trading.WED;
import static dev.loadline.processor.fixture.Trading.trade;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.checkpoint.internal.worker.Progress;
import dev.loadline.checkpoint.internal.worker.SegmentWorker;
import dev.loadline.processor.fixture.OnSnapshottedNode;
import dev.loadline.processor.fixture.OnSteppedNode;
import dev.loadline.processor.fixture.SteppedNode;
import dev.loadline.processor.fixture.Trading;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.port.memory.MemoryJournal;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.store.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A second node on the first one's journal, which stands by and takes over. */
class StandbyTest extends OnSteppedNode {

  private SteppedNode second;
  private Standby standby;

  @BeforeEach
  void startBoth(@TempDir Path folder) {
    node.start(Trading.trading());
    second = new SteppedNode(folder);
    second.journal.real = node.journal.real;
    second.commands = node.commands;
    second.open(Trading.trading());
    standby = new Standby(0, second.loader.stores(), second.journal, () -> second.time);
  }

  @AfterEach
  void closeSecond() {
    standby.rest();
    second.close();
  }

  @Test
  void aStandbyKeepsUpAndFencesNobody() {
    node.run(load(trade(MON, "a")));
    assertThat(standby.isWarm()).isFalse();
    follow();
    assertThat(standby.isWarm()).isTrue();

    node.run(load(trade(TUE, "b")));
    follow();
    standby.rest();

    assertThat(node.fault()).isNull();
    assertThat(second.loader.owns(0)).isFalse();
    assertThat(standby.isWarm()).isFalse();
    node.reopen();
    assertThat(placeOf(second)).isEqualTo(placeOf(node));
  }

  @Test
  void aSegmentThatComesBackGoesOnFromTheJournalAndNotFromItsOldStore() {
    SegmentWorker first = node.loader.workers().getFirst();
    node.run(load(trade(MON, "a")));
    follow();
    first.release();
    assertThat(node.loader.owns(0)).isFalse();
    standby.rest();
    second.run(load(trade(TUE, "b")));
    second.loader.workers().getFirst().release();

    first.resume();
    node.run(load(trade(WED, "c")));

    assertThat(node.loader.owns(0)).isTrue();
    assertThat(node.rows("Trades")).hasSize(3);
    assertThat(node.outcomes()).hasSize(3);
  }

  @Test
  void aForfeitedSegmentIsNotOwnedThoughItsClaimStillRuns() {
    SegmentWorker first = node.loader.workers().getFirst();
    node.run(load(trade(MON, "a")));

    first.forfeit();
    first.step();
    assertThat(node.loader.owns(0)).isFalse();

    first.release();
    first.resume();
    node.run(load(trade(TUE, "b")));
    assertThat(node.loader.owns(0)).isTrue();
  }

  @Test
  void aFailingStandbyShowsItsFaultAndTriesAgainAfterItsBackOff() {
    node.run(load(trade(MON, "a")));
    follow();
    standby.rest();
    second.journal.real = new MemoryJournal("new");

    follow();
    assertThat(standby.isWarm()).isFalse();
    assertThat(standby.fault().orElseThrow()).contains("the journal is now memory/new");

    second.journal.real = node.journal.real;
    follow();
    assertThat(standby.fault()).isPresent();
    second.time = second.time.plusSeconds(60);
    follow();
    assertThat(standby.fault()).isEmpty();
    assertThat(standby.isWarm()).isTrue();
  }

  @Test
  void aStandbyWhoseReaderMeetsDamageServesNoMoreAndBuildsItsStoreAgain() throws IOException {
    node.run(load(OnSnapshottedNode.bulkyTrades(MON, 8_000)));
    follow();
    standby.rest();
    OnSnapshottedNode.flipABit(second.largestTableFile());
    follow();

    assertThatThrownBy(this::tradesOnTheStandby).hasMessageContaining("checksum mismatch");
    assertThat(standby.view()).isEmpty();
    follow();
    assertThat(standby.fault().orElseThrow()).contains("is damaged: ");
    second.time = second.time.plusSeconds(60);
    follow();

    assertThat(tradesOnTheStandby()).hasSize(8_000);
    assertThat(standby.fault()).isEmpty();
  }

  private List<Row> tradesOnTheStandby() {
    try (Reading reading =
        second.loader.read(segment -> standby.view().orElseThrow(), Duration.ZERO)) {
      return reading.query("Trades").list();
    }
  }

  private void follow() {
    Progress progress = Progress.BUSY;
    while (progress == Progress.BUSY) {
      progress = standby.step();
    }
  }

  private static JournalPosition placeOf(SteppedNode holder) {
    try (SegmentStore store = holder.loader.stores().open(0)) {
      return store.place();
    }
  }
}
