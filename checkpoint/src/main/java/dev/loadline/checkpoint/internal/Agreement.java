package dev.loadline.checkpoint.internal;

import dev.loadline.checkpoint.CheckpointTrigger;
import dev.loadline.checkpoint.Checkpointing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;

/**
 * Finds the one position that is durable for all the components of a claim. It asks them all before
 * it waits for any, so that they work side by side. An answer past what was handed over counts as
 * that much. Only the segment's thread uses it.
 */
public final class Agreement {

  /**
   * Components can outbid each other one event at a time. After this many rounds they are asked for
   * all that was handed over, which none can outbid.
   */
  private static final int OPEN_ROUNDS = 4;

  private final Segment segment;
  private final Duration timeout;
  private final List<Checkpointing> members = new ArrayList<>();

  public Agreement(Segment segment, Duration timeout) {
    this.segment = segment;
    this.timeout = timeout;
  }

  /** Tells a component of the claim. Even if it throws, it will hear of the release. */
  public void join(Checkpointing component, TrackingToken from, CheckpointTrigger trigger) {
    members.add(component);
    component.onSegmentClaimed(segment, from, trigger);
  }

  /**
   * Has every component cover the request, and then the highest answer.
   *
   * @throws ComponentFailedException if one fails, times out or answers short
   */
  public TrackingToken advance(TrackingToken requested, TrackingToken handedOver) {
    List<Answer> answers = new ArrayList<>();
    List<Checkpointing> behind = members;
    TrackingToken target = requested;
    for (int round = 1; ; round++) {
      answers.addAll(ask(behind, target, handedOver));
      TrackingToken highest =
          answers.stream().map(Answer::position).reduce(target, Positions::upperBound);
      if (answers.stream().allMatch(answer -> answer.covers(highest))) {
        return highest;
      }
      TrackingToken next = round < OPEN_ROUNDS ? highest : handedOver;
      behind = answers.stream().filter(a -> !a.covers(next)).map(Answer::member).toList();
      answers.removeIf(answer -> !answer.covers(next));
      target = next;
    }
  }

  /**
   * Tells every component of the release, whatever the others do.
   *
   * @return the position that is durable for all, at most {@code upTo}
   * @throws ComponentFailedException if one fails or times out, so that none is known to be
   */
  public TrackingToken release(TrackingToken upTo) {
    List<ComponentCall<TrackingToken>> calls =
        members.stream().map(member -> startRelease(member, upTo)).toList();
    members.clear();
    TrackingToken safe = upTo;
    ComponentFailedException failure = null;
    for (ComponentCall<TrackingToken> call : calls) {
      try {
        safe = Positions.lowerBound(safe, positionFrom(call, upTo));
      } catch (ComponentFailedException e) {
        if (failure == null) {
          failure = e;
        } else {
          failure.addSuppressed(e);
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
    return safe;
  }

  private List<Answer> ask(
      List<Checkpointing> asked, TrackingToken target, TrackingToken handedOver) {
    List<ComponentCall<TrackingToken>> calls =
        asked.stream().map(member -> startCheckpoint(member, target)).toList();
    List<Answer> answers = new ArrayList<>();
    for (int i = 0; i < calls.size(); i++) {
      Answer answer = new Answer(asked.get(i), positionFrom(calls.get(i), handedOver));
      if (!answer.covers(target)) {
        throw calls.get(i).failure("reached only " + answer.position() + ".", null);
      }
      answers.add(answer);
    }
    return answers;
  }

  private ComponentCall<TrackingToken> startCheckpoint(Checkpointing member, TrackingToken target) {
    return ComponentCall.start(
        () -> "The checkpoint of " + member.getClass().getName() + " at " + target,
        () -> member.onCheckpointAdvanced(segment, target));
  }

  private ComponentCall<TrackingToken> startRelease(Checkpointing member, TrackingToken upTo) {
    return ComponentCall.start(
        () -> "The release of " + member.getClass().getName() + " at " + upTo,
        () -> member.onSegmentReleased(segment, upTo));
  }

  private TrackingToken positionFrom(ComponentCall<TrackingToken> call, TrackingToken handedOver) {
    TrackingToken answer = call.await(timeout);
    try {
      return Positions.resolve(answer, handedOver);
    } catch (IllegalArgumentException e) {
      throw call.failure("gave a wrong answer", e);
    }
  }

  private record Answer(Checkpointing member, TrackingToken position) {
    boolean covers(TrackingToken target) {
      return Positions.covers(position, target);
    }
  }
}
