package dev.loadline.processor.internal.command.routing;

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
import java.util.Random;
import org.axonframework.messaging.core.MessageType;
import org.axonframework.messaging.eventhandling.GenericEventMessage;
import org.jspecify.annotations.Nullable;

/** A stream whose readers really wait, interleave its partitions at random, and are counted. */
final class PartitionedCommands implements CommandStream {

  private final List<List<CommandRecord>> partitions = new ArrayList<>();
  private final Random random;
  private StreamToken end = StreamToken.START;

  int reads;
  int open;
  int mostOpen;

  /** Thrown by the next read, after that has passed a command. */
  @Nullable RuntimeException nextFault;

  PartitionedCommands(int partitionCount, long seed) {
    random = new Random(seed);
    for (int partition = 0; partition < partitionCount; partition++) {
      partitions.add(new ArrayList<>());
    }
  }

  synchronized StreamPosition send(byte[] command) {
    int partition = random.nextInt(partitions.size());
    StreamPosition position = new StreamPosition(partition, end.nextOffset(partition));
    partitions.get(partition).add(new CommandRecord(position, command));
    end = end.advancedTo(partition, position.offset() + 1);
    notifyAll();
    return position;
  }

  synchronized StreamToken sent() {
    return end;
  }

  @Override
  public void trim(StreamToken before) {
    throw new UnsupportedOperationException("No test trims this stream.");
  }

  @Override
  public StreamIdentity identity() {
    return new StreamIdentity("test", "commands");
  }

  @Override
  public StreamToken oldest() {
    return StreamToken.START;
  }

  @Override
  public synchronized EventStream open(StreamToken from) {
    if (!end.covers(from)) {
      throw new IllegalStateException("The stream ends before " + from + ".");
    }
    mostOpen = Math.max(mostOpen, ++open);
    return new Events(from);
  }

  private final class Events implements EventStream {
    private final Object stream = PartitionedCommands.this;
    private StreamToken position;
    private boolean woken;

    Events(StreamToken from) {
      position = from;
    }

    @Override
    public Optional<TrackedEvent> next() {
      synchronized (stream) {
        while (lag() > 0) {
          int partition = random.nextInt(partitions.size());
          int offset = (int) position.nextOffset(partition);
          if (offset < end.nextOffset(partition)) {
            return Optional.of(pass(partitions.get(partition).get(offset)));
          }
        }
        return Optional.empty();
      }
    }

    private TrackedEvent pass(CommandRecord record) {
      reads++;
      position = position.advancedTo(record.position().partition(), record.position().offset() + 1);
      RuntimeException fault = nextFault;
      if (fault != null) {
        nextFault = null;
        throw fault;
      }
      MessageType type = new MessageType(CommandRecord.class);
      return new TrackedEvent(
          new GenericEventMessage("id", type, record, Map.of(), Instant.EPOCH), position);
    }

    @Override
    public StreamToken position() {
      return position;
    }

    @Override
    public long lag() {
      return sent().nextOffsets().entrySet().stream()
          .mapToLong(last -> last.getValue() - position.nextOffset(last.getKey()))
          .sum();
    }

    @Override
    @SuppressWarnings("WaitNotInLoop") // A wait may end early.
    public void await(Duration limit) {
      synchronized (stream) {
        try {
          if (lag() == 0 && !woken) {
            stream.wait(Math.max(1, limit.toMillis()));
          }
          woken = false;
        } catch (InterruptedException e) {
          throw new IllegalStateException(e);
        }
      }
    }

    @Override
    public void wakeUp() {
      synchronized (stream) {
        woken = true;
        stream.notifyAll();
      }
    }

    @Override
    public void close() {
      synchronized (stream) {
        open--;
      }
    }
  }
}
