package dev.loadline.processor.internal.segment;

import static java.util.Objects.requireNonNull;

import dev.loadline.checkpoint.internal.stream.EventStream;
import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.processor.internal.command.json.ParsedCommand;
import dev.loadline.processor.internal.command.routing.CommandRoute;
import dev.loadline.processor.internal.command.routing.RoutedCommand;
import dev.loadline.processor.internal.port.CommandRecord;
import dev.loadline.store.internal.parallel.PoolTask;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.axonframework.messaging.eventhandling.EventMessage;

/**
 * The small commands that wait behind the one that a claim runs. Once they have been asked for,
 * other threads parse them ahead of their turn. Only the segment's thread calls it.
 */
final class UpcomingCommands {
  /** Of the running command and those ahead. Parsed, they take up to thirty times as much. */
  private static final int MOST_BYTES = 256 << 10;

  /** So many are parsed sooner than another thread wakes. */
  private static final int FEW = 8;

  /** A well-formed command, which is not joint. */
  record Upcoming(StreamPosition position, ParsedCommand.Valid valid) {}

  private final EventStream events;
  private final CommandFaults faults;
  private final WorkerPool helpers;
  private final Map<StreamPosition, PoolTask<ParsedCommand>> parsing = new HashMap<>();
  private int runningBytes;

  UpcomingCommands(EventStream events, CommandFaults faults, WorkerPool helpers) {
    this.events = events;
    this.faults = faults;
    this.helpers = helpers;
  }

  /** The command whose turn has come. */
  ParsedCommand parse(CommandRecord record) {
    runningBytes = faults.isHarmless(record.position()) ? bytesOf(record) : MOST_BYTES;
    PoolTask<ParsedCommand> early = parsing.remove(record.position());
    return early == null ? CommandJson.read(record.value()) : early.result();
  }

  /**
   * Up to so many of the commands that follow it directly, for as long as they pass the test. As
   * many again are parsed meanwhile.
   */
  List<Upcoming> takeWhile(int count, Predicate<ParsedCommand.Valid> test) {
    List<StreamPosition> waiting = parseAhead(2 * count);
    List<Upcoming> taken = new ArrayList<>();
    for (StreamPosition position : waiting.subList(0, Math.min(count, waiting.size()))) {
      if (!(requireNonNull(parsing.get(position)).result() instanceof ParsedCommand.Valid valid
          && test.test(valid))) {
        break;
      }
      taken.add(new Upcoming(position, valid));
    }
    return taken;
  }

  private List<StreamPosition> parseAhead(int count) {
    List<StreamPosition> waiting = new ArrayList<>();
    List<PoolTask<ParsedCommand>> fresh = new ArrayList<>();
    long bytes = runningBytes;
    for (EventMessage event : events.peek(count)) {
      if (!(event.payload() instanceof RoutedCommand(CommandRecord record, CommandRoute route))) {
        break;
      }
      bytes += bytesOf(record);
      if (bytes >= MOST_BYTES
          || route.coordinator().isPresent()
          || !faults.isHarmless(record.position())) {
        break;
      }
      waiting.add(record.position());
      if (!parsing.containsKey(record.position())) {
        fresh.add(new PoolTask<>(() -> CommandJson.read(record.value())));
        parsing.put(record.position(), fresh.getLast());
      }
    }
    if (fresh.size() > FEW) {
      // From the far end, so that the helper and the segment's thread meet only once.
      helpers.offer(() -> fresh.reversed().forEach(PoolTask::run));
    }
    return waiting;
  }

  private static int bytesOf(CommandRecord record) {
    byte[] json = record.value();
    return json == null ? 0 : json.length;
  }
}
