package dev.loadline.processor.internal.command.routing;

import dev.loadline.checkpoint.internal.stream.EventStream;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.checkpoint.internal.stream.TrackedEvent;
import dev.loadline.processor.internal.port.CommandRecord;
import dev.loadline.processor.internal.port.CommandStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import org.axonframework.messaging.eventhandling.EventMessage;
import org.axonframework.messaging.eventhandling.GenericEventMessage;
import org.jspecify.annotations.Nullable;

/**
 * One place in the command stream, from which several segments are fed. Their threads take turns at
 * it. Its {@link #user} calls {@link #read} and {@link #await} without the lock of {@link
 * SharedCommands}, which guards all else.
 */
final class SharedReader {

  private static final int CHUNK_COMMANDS = 256;

  /** Routed commands, and the state of the stream after them. */
  record Chunk(List<Inbox.Item> items, StreamToken position, long lag, boolean blocked) {}

  /** By segment. Each has all of its commands before {@link #position}. */
  final Map<Integer, Subscription> members = new HashMap<>();

  /** The members that wait for another's thread to read. */
  final SequencedSet<Subscription> waiters = new LinkedHashSet<>();

  StreamToken position;
  boolean blocked;

  /** Whether the stream may stand elsewhere than at {@link #position}, and so is opened anew. */
  boolean misplaced;

  @Nullable Subscription user;

  private final CommandStream commands;
  private final Router router;
  private volatile @Nullable EventStream stream;

  SharedReader(
      CommandStream commands, Router router, StreamToken position, @Nullable EventStream stream) {
    this.commands = commands;
    this.router = router;
    this.position = position;
    this.stream = stream;
    misplaced = stream == null;
  }

  /** Reads and routes what is at hand, from a new place if one is given. */
  Chunk read(@Nullable StreamToken from, long enoughBytes) {
    if (from != null) {
      close();
      stream = commands.open(from);
    }
    EventStream events = Objects.requireNonNull(stream);
    List<Inbox.Item> items = new ArrayList<>();
    long bytes = 0;
    do {
      TrackedEvent event = events.next().orElse(null);
      if (event == null) {
        break;
      }
      items.add(route(event.message()));
      bytes += items.getLast().bytes;
    } while (items.size() < CHUNK_COMMANDS && bytes < enoughBytes && events.lag() > 0);
    return new Chunk(items, StreamToken.from(events.position()), events.lag(), events.isBlocked());
  }

  void await(Duration limit) {
    Objects.requireNonNull(stream).await(limit);
  }

  /** Ends the current {@link #await}, or else the next one. */
  void wakeUp() {
    EventStream events = stream;
    if (events != null) {
      events.wakeUp();
    }
  }

  void close() {
    try (EventStream closing = stream) {
      stream = null;
    }
  }

  private Inbox.Item route(EventMessage event) {
    CommandRecord record = (CommandRecord) Objects.requireNonNull(event.payload());
    byte[] command = record.value();
    CommandRoute route = router.route(command);
    var payload = new RoutedCommand(record, route);
    return new Inbox.Item(
        new GenericEventMessage(
            event.identifier(), event.type(), payload, Map.of(), event.timestamp()),
        record.position(),
        route,
        command == null ? 0 : command.length);
  }
}
