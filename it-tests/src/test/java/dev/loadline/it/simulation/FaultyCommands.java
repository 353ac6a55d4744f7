package dev.loadline.it.simulation;

import dev.loadline.checkpoint.internal.stream.EventStream;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.checkpoint.internal.stream.TrackedEvent;
import dev.loadline.processor.internal.port.CommandStream;
import dev.loadline.processor.internal.port.StreamIdentity;
import java.time.Duration;
import java.util.Optional;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;

/** The command stream as nodes reach it: through faults, and not always up to date. */
record FaultyCommands(World world, TurnScheduler stage) implements CommandStream {

  @Override
  public StreamIdentity identity() {
    return world.commands.identity();
  }

  @Override
  public StreamToken oldest() {
    return world.commands.oldest();
  }

  @Override
  public void trim(StreamToken before) {
    world.commands.trim(before);
  }

  @Override
  public EventStream open(StreamToken from) {
    EventStream events = world.commands.open(from);
    return new EventStream() {
      @Override
      public Optional<TrackedEvent> next() {
        stage.reach(FaultPoint.READING_COMMANDS);
        return world.oneIn(world.isBusy ? 2 : 8) ? Optional.empty() : events.next();
      }

      @Override
      public TrackingToken position() {
        return events.position();
      }

      @Override
      public long lag() {
        return events.lag();
      }

      @Override
      public void await(Duration limit) {}

      @Override
      public void wakeUp() {}

      @Override
      public void close() {
        events.close();
      }
    };
  }
}
