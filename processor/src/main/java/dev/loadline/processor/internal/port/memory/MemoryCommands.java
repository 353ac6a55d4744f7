package dev.loadline.processor.internal.port.memory;

import dev.loadline.checkpoint.internal.stream.EventStream;
import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.checkpoint.internal.stream.TrackedEvent;
import dev.loadline.processor.internal.port.CommandRecord;
import dev.loadline.processor.internal.port.CommandStream;
import dev.loadline.processor.internal.port.StreamIdentity;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.axonframework.messaging.core.MessageType;
import org.axonframework.messaging.eventhandling.EventMessage;
import org.axonframework.messaging.eventhandling.GenericEventMessage;
import org.jspecify.annotations.Nullable;

/** A command stream of one partition. Its readers never wait, since the sender steps them. */
public final class MemoryCommands implements CommandStream {

  private static final MessageType COMMAND = new MessageType(CommandRecord.class);

  private final StreamIdentity identity;
  private final List<EventMessage> events = new ArrayList<>();
  private StreamToken oldest = StreamToken.START;

  public MemoryCommands(String name) {
    identity = new StreamIdentity("memory", name);
  }

  public synchronized StreamPosition send(byte @Nullable [] command) {
    StreamPosition position = new StreamPosition(0, events.size());
    CommandRecord record = new CommandRecord(position, command);
    events.add(
        new GenericEventMessage(position.toString(), COMMAND, record, Map.of(), Instant.EPOCH));
    return position;
  }

  @Override
  public StreamIdentity identity() {
    return identity;
  }

  /** Declares every command so far deleted, as retention would. */
  public synchronized void expireAll() {
    oldest = oldest.advancedTo(0, events.size());
  }

  @Override
  public synchronized void trim(StreamToken before) {
    oldest = oldest.upperBound(before);
  }

  @Override
  public synchronized StreamToken oldest() {
    return oldest;
  }

  @Override
  public EventStream open(StreamToken from) {
    if (from.nextOffset(0) > end()) {
      throw new IllegalStateException(
          "The command stream ends at offset %s, before %s.".formatted(end(), from));
    }
    return new Events(Math.toIntExact(from.nextOffset(0)));
  }

  private synchronized EventMessage at(int offset) {
    return events.get(offset);
  }

  /** The offset of the next command. */
  public synchronized int end() {
    return events.size();
  }

  private final class Events implements EventStream {

    private int offset;

    Events(int offset) {
      this.offset = offset;
    }

    @Override
    public Optional<TrackedEvent> next() {
      if (lag() == 0) {
        return Optional.empty();
      }
      EventMessage event = at(offset++);
      return Optional.of(new TrackedEvent(event, position()));
    }

    @Override
    public StreamToken position() {
      return StreamToken.START.advancedTo(0, offset);
    }

    @Override
    public long lag() {
      return (long) end() - offset;
    }

    @Override
    public void await(Duration limit) {}

    @Override
    public void wakeUp() {}

    @Override
    public void close() {}
  }
}
