package dev.loadline.checkpoint.internal;

import static dev.loadline.checkpoint.internal.stream.StreamToken.START;
import static dev.loadline.checkpoint.internal.stream.StreamToken.parse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.checkpoint.CheckpointTrigger;
import dev.loadline.checkpoint.Checkpointing;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.axonframework.messaging.eventhandling.processing.streaming.token.GlobalSequenceTrackingToken;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(20)
class AgreementTest {

  private static final StreamToken HANDED_OVER = parse("0:1000,1:1000");
  private static final String CHECKPOINT =
      "The checkpoint of " + Member.class.getName() + " at 0:5";

  private final Agreement agreement = new Agreement(Segment.ROOT_SEGMENT, Duration.ofMillis(1));

  @Test
  void theHighestAnswerWinsAndOnlyThoseBehindAreAskedAgain() {
    Member exact = join(CompletableFuture::completedFuture);
    Member ahead = join(asked -> completedFuture(parse("0:8")));

    assertThat(advance()).hasToString("0:8");
    assertThat(exact.asked).containsExactly("0:5", "0:8");
    assertThat(ahead.asked).containsExactly("0:5");
  }

  @Test
  void answersThatLeadInDifferentPartitionsMerge() {
    Member first = join(asked -> completedFuture(parse("0:8").upperBound(asked)));
    Member second = join(asked -> completedFuture(parse("1:3").upperBound(asked)));

    assertThat(advance()).hasToString("0:8,1:3");
    assertThat(first.asked).isEqualTo(second.asked).containsExactly("0:5", "0:8,1:3");
  }

  @Test
  void componentsThatKeepOutbiddingEachOtherMeetAtWhatWasHandedOver() {
    Member even = join(asked -> completedFuture(roundedUp(asked, 0)));
    Member odd = join(asked -> completedFuture(roundedUp(asked, 1)));

    assertThat(advance()).isEqualTo(HANDED_OVER);
    assertThat(even.asked).hasSizeLessThan(6).endsWith(HANDED_OVER.toString());
    assertThat(odd.asked).hasSizeLessThan(6).endsWith(HANDED_OVER.toString());
  }

  @Test
  void anAnswerStopsAtWhatWasHandedOver() {
    join(asked -> completedFuture(parse("0:5000")));
    assertThat(advance()).hasToString("0:1000");
  }

  @Test
  void anAnswerOfLatestIsWhatWasHandedOver() {
    join(asked -> completedFuture(TrackingToken.LATEST));
    assertThat(advance()).isEqualTo(HANDED_OVER);
  }

  @Test
  void allAreAskedBeforeAnyIsAwaited() {
    CompletableFuture<TrackingToken> first = new CompletableFuture<>();
    join(asked -> first);
    join(
        asked -> {
          first.complete(asked);
          return first;
        });

    assertThat(advance()).hasToString("0:5");
  }

  @Test
  void aShortAnswerFails() {
    join(asked -> completedFuture(parse("0:4")));
    assertThatThrownBy(this::advance).hasMessage(CHECKPOINT + " reached only 0:4.");
  }

  @Test
  void aLaggardThatCannotCatchUpFails() {
    join(asked -> completedFuture(parse("0:5")));
    join(asked -> completedFuture(parse("0:8")));
    assertThatThrownBy(this::advance).hasMessageEndingWith("at 0:8 reached only 0:5.");
  }

  @Test
  void anAnswerThatNeverComesTimesOut() {
    join(asked -> new CompletableFuture<>());
    assertThatThrownBy(this::advance).hasMessage(CHECKPOINT + " did not finish within 1 ms.");
  }

  @Test
  void workInsideTheCallIsNotTimed() {
    join(
        asked ->
            completedFuture(
                new CompletableFuture<TrackingToken>()
                    .completeOnTimeout(asked, 30, MILLISECONDS)
                    .join()));
    assertThat(advance()).hasToString("0:5");
  }

  @Test
  void aFailedAnswerKeepsItsCause() {
    join(asked -> failedFuture(new IllegalStateException("Disk full")));
    assertThatThrownBy(this::advance)
        .hasMessage(CHECKPOINT + " failed")
        .hasRootCauseMessage("Disk full");
  }

  @Test
  void aMissingFutureFails() {
    join(asked -> null);
    assertThatThrownBy(this::advance).hasRootCauseMessage("It returned null, not a future.");
  }

  @Test
  void aForeignAnswerFails() {
    join(asked -> completedFuture(new GlobalSequenceTrackingToken(9)));
    assertThatThrownBy(this::advance).hasMessage(CHECKPOINT + " gave a wrong answer");
  }

  @Test
  void aReleaseGoesAsFarAsAllAreSafe() {
    join(upTo -> completedFuture(parse("0:7,1:2")));
    join(upTo -> completedFuture(parse("0:4,1:5000")));
    join(upTo -> completedFuture(TrackingToken.LATEST));

    assertThat(agreement.release(HANDED_OVER)).hasToString("0:4,1:2");
  }

  @Test
  void eachComponentHearsOfTheReleaseOnceThoughAnotherThrows() {
    join(
        upTo -> {
          throw new AssertionError("Broken");
        });
    Member other = join(CompletableFuture::completedFuture);

    assertThatThrownBy(() -> agreement.release(parse("0:5"))).hasRootCauseMessage("Broken");
    agreement.release(START);

    assertThat(other.asked).containsExactly("0:5");
  }

  private TrackingToken advance() {
    return agreement.advance(parse("0:5"), HANDED_OVER);
  }

  private static StreamToken roundedUp(TrackingToken asked, int parity) {
    StreamToken token = StreamToken.from(asked);
    long offset = token.nextOffset(0);
    return token.advancedTo(0, offset % 2 == parity ? offset : offset + 1);
  }

  private Member join(Function<TrackingToken, CompletableFuture<TrackingToken>> answer) {
    Member member = new Member(answer);
    agreement.join(member, START, new ClaimTrigger(START, () -> {}));
    return member;
  }

  private static final class Member implements Checkpointing {
    final List<String> asked = new ArrayList<>();
    private final Function<TrackingToken, CompletableFuture<TrackingToken>> answer;

    Member(Function<TrackingToken, CompletableFuture<TrackingToken>> answer) {
      this.answer = answer;
    }

    @Override
    public void onSegmentClaimed(Segment segment, TrackingToken from, CheckpointTrigger trigger) {}

    @Override
    public CompletableFuture<TrackingToken> onCheckpointAdvanced(
        Segment segment, TrackingToken requested) {
      asked.add(requested.toString());
      return answer.apply(requested);
    }

    @Override
    public CompletableFuture<TrackingToken> onSegmentReleased(Segment segment, TrackingToken upTo) {
      return onCheckpointAdvanced(segment, upTo);
    }
  }
}
