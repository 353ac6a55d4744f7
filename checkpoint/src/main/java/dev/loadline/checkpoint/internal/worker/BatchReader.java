package dev.loadline.checkpoint.internal.worker;

import dev.loadline.checkpoint.internal.ClaimTrigger;
import dev.loadline.checkpoint.internal.Positions;
import dev.loadline.checkpoint.internal.stream.EventStream;
import dev.loadline.checkpoint.internal.stream.TrackedEvent;
import dev.loadline.checkpoint.internal.worker.EventSelector.Selection;
import java.time.InstantSource;
import java.util.function.Function;
import org.axonframework.messaging.eventhandling.EventMessage;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a claim's stream into batches of the segment's own events. Each event that it returns or
 * skips counts as handed over from then on.
 */
final class BatchReader {

  private final EventStream stream;
  private final Function<EventMessage, Selection> selector;
  private final ClaimTrigger trigger;
  private final WorkerSettings settings;
  private final InstantSource clock;

  /** Taken from the stream, but kept for the next batch. */
  private @Nullable TrackedEvent heldBack;

  private TrackingToken lastHandled = TrackingToken.FIRST;

  BatchReader(
      EventStream stream,
      Function<EventMessage, Selection> selector,
      ClaimTrigger trigger,
      WorkerSettings settings,
      InstantSource clock) {
    this.stream = stream;
    this.selector = selector;
    this.trigger = trigger;
    this.settings = settings;
    this.clock = clock;
  }

  /** Starts a batch. A checkpoint that is already pending goes before any long event. */
  Batch nextBatch(boolean checkpointPending) {
    return new Batch(checkpointPending);
  }

  /** The position after the last event that was not skipped. */
  TrackingToken lastHandled() {
    return Positions.of(lastHandled);
  }

  long lag() {
    return stream.lag() + (heldBack == null ? 0 : 1);
  }

  /** Whether the next batch could run beside a checkpoint. */
  boolean hasMore() {
    return heldBack == null && stream.lag() > 0;
  }

  private @Nullable TrackedEvent take() {
    TrackedEvent event = heldBack;
    heldBack = null;
    return event != null ? event : stream.next().orElse(null);
  }

  /** Reads as the handlers go, so that their time counts toward its limit. */
  final class Batch {

    private final Countdown time = new Countdown(clock, settings.maxBatchTime());
    private boolean checkpointFirst;
    private int size;

    private Batch(boolean checkpointFirst) {
      this.checkpointFirst = checkpointFirst;
    }

    /** The next event to handle, or null at the batch's end. */
    @Nullable TrackedEvent next() {
      while (hasRoom()) {
        TrackedEvent event = take();
        if (event == null) {
          trigger.handOver(stream.position());
          return null;
        }
        Selection selection = selector.apply(event.message());
        if (selection == Selection.HANDLE_IN_NEW_BATCH && checkpointFirst) {
          heldBack = event;
          return null;
        }
        size++;
        trigger.handOver(event.token());
        if (selection != Selection.SKIP) {
          checkpointFirst = true;
          lastHandled = event.token();
          return event;
        }
      }
      return null;
    }

    boolean isEmpty() {
      return size == 0;
    }

    private boolean hasRoom() {
      return isEmpty() || (size < settings.maxBatchEvents() && !time.isOver());
    }
  }
}
