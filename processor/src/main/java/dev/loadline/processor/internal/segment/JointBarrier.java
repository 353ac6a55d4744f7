package dev.loadline.processor.internal.segment;

import dev.loadline.checkpoint.internal.stream.EventStream;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.checkpoint.internal.stream.TrackedEvent;
import dev.loadline.processor.internal.command.routing.RoutedCommand;
import dev.loadline.processor.internal.operation.Cancellation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.axonframework.messaging.eventhandling.EventMessage;
import org.axonframework.messaging.eventhandling.GenericEventMessage;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;
import org.jspecify.annotations.Nullable;

/**
 * A claim's commands, held at each joint one until all segments have decided it. In its place comes
 * an event whose payload is the {@link JointCommand.Prepared} answer, or one to skip.
 */
final class JointBarrier implements EventStream {

  private record Held(TrackedEvent event, JointCommand command) {}

  private final EventStream commands;
  private final LoaderClaim claim;
  private final SegmentVoter voter;
  private final CommandFaults faults;
  private TrackingToken passed;
  private @Nullable Held held;

  /** A decided answer gets a commit of its own at once, since readers of several segments wait. */
  private boolean endsBatch;

  JointBarrier(EventStream commands, LoaderClaim claim, SegmentVoter voter, CommandFaults faults) {
    this.commands = commands;
    this.claim = claim;
    this.voter = voter;
    this.faults = faults;
    passed = commands.position();
  }

  @Override
  public Optional<TrackedEvent> next() {
    if (endsBatch) {
      endsBatch = false;
      return Optional.empty();
    }
    if (held == null) {
      TrackedEvent event = commands.next().orElse(null);
      if (event == null
          || !(event.message().payload() instanceof RoutedCommand routed)
          || routed.route().coordinator().isEmpty()) {
        passed = event == null ? passed : event.token();
        return Optional.ofNullable(event);
      }
      StreamToken after = StreamToken.from(event.token());
      held = new Held(event, new JointCommand(claim, voter, faults, routed, after));
    }
    return claim.hasUncommitted() ? Optional.empty() : advance(held);
  }

  @Override
  public List<EventMessage> peek(int count) {
    return held == null ? commands.peek(count) : List.of();
  }

  @Override
  public TrackingToken position() {
    if (held == null) {
      passed = commands.position();
    }
    return passed;
  }

  @Override
  public long lag() {
    return commands.lag();
  }

  @Override
  public boolean isBlocked() {
    return held == null && commands.isBlocked();
  }

  @Override
  public void await(Duration limit) {
    if (held == null) {
      commands.await(limit);
    } else if (!claim.hasUncommitted()) {
      voter.await(limit);
    }
  }

  @Override
  public void wakeUp() {
    commands.wakeUp();
  }

  @Override
  public void close() {
    try (commands) {
      if (held != null) {
        held.command.close();
      }
    }
  }

  private Optional<TrackedEvent> advance(Held joint) {
    JointCommand.Stage stage;
    try {
      stage = joint.command.advance();
    } catch (Cancellation.GivenUpException stopping) {
      joint.command.close();
      return Optional.empty();
    } catch (SegmentFault fault) {
      throw fault;
    } catch (RuntimeException | Error fault) {
      throw faults.met(joint.command.position(), fault);
    }
    if (stage == JointCommand.Stage.WAITING) {
      return Optional.empty();
    }
    Object payload = stage == JointCommand.Stage.ANSWERED ? joint.command.take() : stage;
    if (stage != JointCommand.Stage.VOTED) {
      joint.command.close();
      held = null;
      passed = joint.event.token();
      endsBatch = stage == JointCommand.Stage.ANSWERED;
    }
    EventMessage message = joint.event.message();
    return Optional.of(
        new TrackedEvent(
            new GenericEventMessage(
                message.identifier(), message.type(), payload, Map.of(), message.timestamp()),
            passed));
  }
}
