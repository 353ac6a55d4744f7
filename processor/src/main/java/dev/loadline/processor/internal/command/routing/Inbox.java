package dev.loadline.processor.internal.command.routing;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.checkpoint.internal.stream.TrackedEvent;
import java.util.Deque;
import java.util.LinkedList;
import java.util.List;
import java.util.Optional;
import org.axonframework.messaging.eventhandling.EventMessage;
import org.jspecify.annotations.Nullable;

/**
 * The commands that have been read for one segment, and that it has yet to take. It holds all of
 * the segment's between {@link #taken} and {@link #filled}, each once. Not thread-safe.
 */
final class Inbox {

  /** What an entry takes beside its command: the event, its id and its token. */
  private static final int ENTRY_BYTES = 400;

  /** The heap that all of a node's inboxes take. */
  static final class Usage {
    long bytes;
  }

  /** A command, which counts once however many inboxes hold it. */
  static final class Item {
    final EventMessage message;
    final StreamPosition position;
    final CommandRoute route;
    final int bytes;
    private int holders;

    Item(EventMessage message, StreamPosition position, CommandRoute route, int bytes) {
      this.message = message;
      this.position = position;
      this.route = route;
      this.bytes = bytes;
    }
  }

  private record Entry(Item item, StreamToken token) {}

  private final Usage usage;

  /** An ArrayDeque that runs out of memory as it grows looks empty afterwards. */
  @SuppressWarnings("JdkObsolete")
  private final Deque<Entry> entries = new LinkedList<>();

  private StreamToken taken;
  private StreamToken filled;
  private long bytes;

  /** The size and the place of the next command, if that was dropped. */
  private int droppedBytes;

  private @Nullable StreamPosition droppedAt;

  Inbox(StreamToken from, Usage usage) {
    this.usage = usage;
    taken = from;
    filled = from;
  }

  StreamToken taken() {
    return taken;
  }

  StreamToken filled() {
    return filled;
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  int size() {
    return entries.size();
  }

  long bytes() {
    return bytes;
  }

  /** The size of the next command, or 0 if that has never been read. */
  int nextBytes() {
    return entries.isEmpty() ? droppedBytes : entries.getFirst().item.bytes;
  }

  /** The place of the next command, if that has ever been read. */
  Optional<StreamPosition> nextPosition() {
    return Optional.ofNullable(entries.isEmpty() ? droppedAt : entries.getFirst().item.position);
  }

  /** Adds a command, unless an earlier reader has. */
  void add(Item item) {
    int partition = item.position.partition();
    if (!filled.isPast(item.position)) {
      StreamToken after = filled.advancedTo(partition, item.position.offset() + 1);
      entries.add(new Entry(item, after));
      filled = after;
      bytes += ENTRY_BYTES + item.bytes;
      usage.bytes += ENTRY_BYTES + (item.holders++ == 0 ? item.bytes : 0);
    }
  }

  /** Notes that every command of the segment before this token has been added. */
  void fillTo(StreamToken token) {
    if (!filled.covers(token)) {
      filled = filled.upperBound(token);
    }
    if (entries.isEmpty()) {
      taken = filled;
    }
  }

  List<EventMessage> peek(int count) {
    return entries.stream().limit(count).map(entry -> entry.item.message).toList();
  }

  TrackedEvent take() {
    Entry first = forget(entries.removeFirst());
    taken = first.token;
    droppedBytes = 0;
    droppedAt = null;
    return new TrackedEvent(first.item.message, taken);
  }

  /** Drops all but the oldest commands. They have to be read again. */
  void truncate(int kept) {
    while (entries.size() > kept) {
      Item dropped = forget(entries.removeLast()).item;
      droppedBytes = dropped.bytes;
      droppedAt = dropped.position;
      filled = entries.isEmpty() ? taken : entries.getLast().token;
    }
  }

  private Entry forget(Entry entry) {
    bytes -= ENTRY_BYTES + entry.item.bytes;
    usage.bytes -= ENTRY_BYTES + (--entry.item.holders == 0 ? entry.item.bytes : 0);
    return entry;
  }
}
