package dev.loadline.checkpoint.internal;

import static dev.loadline.checkpoint.internal.stream.StreamToken.START;
import static dev.loadline.checkpoint.internal.stream.StreamToken.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.axonframework.messaging.eventhandling.processing.streaming.token.GlobalSequenceTrackingToken;
import org.axonframework.messaging.eventhandling.processing.streaming.token.ReplayToken;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClaimTriggerTest {

  private final AtomicInteger wakeUps = new AtomicInteger();
  private final ClaimTrigger trigger = new ClaimTrigger(parse("0:2"), wakeUps::incrementAndGet);

  @BeforeEach
  void handOverEvents() {
    trigger.handOver(parse("0:10,1:10"));
  }

  @Test
  void requestsMergeIntoTheirUpperBound() {
    trigger.requestCheckpoint(parse("0:7,1:1"));
    trigger.requestCheckpoint(parse("0:3,1:4"));

    assertThat(trigger.requested()).hasToString("0:7,1:4");
    assertThat(wakeUps).hasValue(2);
  }

  @Test
  void aRequestThatIsAlreadyCoveredChangesNothing() {
    trigger.requestCheckpoint(parse("0:1"));
    trigger.requestCheckpoint(TrackingToken.FIRST);

    assertThat(trigger.requested()).hasToString("0:2");
    assertThat(wakeUps).hasValue(0);
  }

  @Test
  void aRequestStopsAtWhatWasHandedOver() {
    trigger.requestCheckpoint(parse("0:99,1:3,2:5"));

    assertThat(trigger.requested()).hasToString("0:10,1:3");
  }

  @Test
  void latestIsTheLastEventHandedOverWhenItIsRequested() {
    trigger.requestCheckpoint(parse("0:3"));
    trigger.requestCheckpoint(TrackingToken.LATEST);
    trigger.handOver(parse("0:11,1:10"));
    assertThat(trigger.requested()).hasToString("0:10,1:10");

    trigger.requestCheckpoint();
    assertThat(trigger.requested()).hasToString("0:11,1:10");
  }

  @Test
  void aReplayTokenStandsForHowFarTheReplayHasCome() {
    trigger.requestCheckpoint(ReplayToken.createReplayToken(parse("0:50"), parse("0:6")));
    trigger.requestCheckpoint(ReplayToken.createReplayToken(parse("0:50"), parse("0:4")));
    trigger.requestCheckpoint(ReplayToken.createReplayToken(parse("0:50")));

    assertThat(trigger.requested()).isEqualTo(parse("0:6"));
  }

  @Test
  void aNullOrForeignTokenIsRefusedAndOtherRequestsStillCount() {
    trigger.requestCheckpoint(parse("0:5"));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> trigger.requestCheckpoint(null))
        .withMessage(
            "null is not a position in this segment's stream, which is at 0:10,1:10."
                + " Use an event's token, or TrackingToken.LATEST.");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> trigger.requestCheckpoint(new GlobalSequenceTrackingToken(7)))
        .withMessageContaining("is not a position in this segment's stream");

    trigger.requestCheckpoint(parse("1:6"));
    assertThat(trigger.requested()).hasToString("0:5,1:6");
  }

  @Test
  void worksOnAxonsOwnTokens() {
    ClaimTrigger global = new ClaimTrigger(TrackingToken.FIRST, () -> {});
    global.handOver(new GlobalSequenceTrackingToken(5));

    global.requestCheckpoint(TrackingToken.FIRST);
    global.requestCheckpoint(new GlobalSequenceTrackingToken(9));

    assertThat(global.requested()).isEqualTo(new GlobalSequenceTrackingToken(5));
  }

  @Test
  void isInertAfterRelease() {
    trigger.release();

    trigger.requestCheckpoint();
    trigger.requestCheckpoint(null);
    trigger.requestCheckpoint(new GlobalSequenceTrackingToken(7));

    assertThat(trigger.requested()).hasToString("0:2");
    assertThat(wakeUps).hasValue(0);
  }

  @Test
  void losesNoRequestAmongThreads() {
    var all = START;
    for (int partition = 0; partition < 500; partition++) {
      all = all.advancedTo(partition, 10);
    }
    trigger.handOver(all);

    IntStream.range(0, 500)
        .parallel()
        .forEach(partition -> trigger.requestCheckpoint(START.advancedTo(partition, 10)));

    assertThat(trigger.requested()).isEqualTo(all);
  }
}
