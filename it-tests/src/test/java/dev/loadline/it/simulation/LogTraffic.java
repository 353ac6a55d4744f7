package dev.loadline.it.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.processor.internal.follow.TopicFollower;
import dev.loadline.processor.internal.follow.log.TopicOffsets;
import dev.loadline.processor.internal.segment.Loader;
import dev.loadline.store.Row;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the log, is its operator, and sends its followers' commands. Each load is made to stop at
 * the log's present end, so that the model knows what it takes as soon as it has its place.
 */
final class LogTraffic {

  private final World world;
  private final Producer producer;
  private final SimulationModel model;
  private final SimulatedLog log;
  private final Map<String, CompletableFuture<Outcome>> awaited = new HashMap<>();

  private final Map<String, Integer> recordsDue = new HashMap<>();

  // As they will be once all commands so far have run.
  private StreamToken next = StreamToken.START;
  private boolean paused;

  LogTraffic(World world, Producer producer, SimulationModel model, SimulatedLog log) {
    this.world = world;
    this.producer = producer;
    this.model = model;
    this.log = log;
  }

  TopicFollower followerOn(Loader loader) {
    return new TopicFollower(SimulatedLog.TOPIC, log, new Host(loader), world::now);
  }

  void takeTurn() {
    switch (world.random.nextInt(12)) {
      case 0 -> setPaused(!paused);
      case 1 -> setBadRecordsAside();
      default ->
          IntStream.rangeClosed(0, world.random.nextInt(4))
              .forEach(each -> log.append(newRecord()));
    }
  }

  /**
   * Does what it takes for the followers to reach the log's end, but loads no good record first.
   */
  void unblock() {
    if (paused) {
      setPaused(false);
    }
    if (log.hasBadRecordAt(next)) {
      setBadRecordsAside();
    }
  }

  boolean isAllSent() {
    return next.equals(log.end());
  }

  void hear(Outcome outcome) {
    Integer due = recordsDue.get(outcome.position());
    long read = outcome.sources().stream().mapToLong(Outcome.SourceCounts::read).sum();
    world.trace.require(
        Promise.EXACTLY_ONCE,
        due == null || due == read,
        () ->
            "%s read %s records of the log, where %s were due."
                .formatted(outcome.position(), read, due));
    Optional.ofNullable(
            outcome.segment() == TopicOffsets.SEGMENT ? awaited.remove(outcome.position()) : null)
        .ifPresent(future -> future.complete(outcome));
  }

  private Row newRecord() {
    LocalDate day = world.oneOf(Producer.DAYS);
    String id = world.oneOf(List.of("a", "b", "c", "d"));
    Row trade =
        SimulatedDataset.trade(day, id, world.oneOf(Producer.BOOKS), world.random.nextInt(100));
    return world.oneIn(5)
        ? Row.of("Day", day, "Id", id)
        : world.oneIn(15) ? trade.with("Pv", "much") : trade;
  }

  private void setPaused(boolean pauses) {
    paused = pauses;
    Command command =
        Command.of(pauses ? OperationType.PAUSE : OperationType.RESUME, List.of())
            .watch(SimulatedLog.TOPIC)
            .build();
    send(CommandJson.write(command), List.of(), null);
  }

  private void setBadRecordsAside() {
    if (!paused) {
      load(Command.load(SimulatedLog.TOPIC).maxRejects(100).build(), List.of());
    }
  }

  private StreamPosition load(Command command, List<StreamPosition> asked) {
    SortedMap<Integer, Long> ends = new TreeMap<>();
    IntStream.range(0, SimulatedLog.PARTITIONS)
        .forEach(number -> ends.put(number, log.end().nextOffset(number)));
    asked.forEach(stop -> ends.merge(stop.partition(), stop.offset(), Math::min));
    List<StreamPosition> stops =
        ends.entrySet().stream()
            .map(end -> new StreamPosition(end.getKey(), end.getValue()))
            .toList();
    byte[] text = CommandJson.write(command, WatchParameters.following(stops));
    List<SimulatedLog.Entry> taken = log.between(next, new StreamToken(ends));
    if (paused) {
      return send(text, List.of(), ErrorCode.WATCH_PAUSED);
    }
    if (command.maxRejects().isEmpty() && taken.stream().anyMatch(SimulatedLog.Entry::isBad)) {
      world.trace.met("a bad record on the log");
      return send(text, List.of(), ErrorCode.BAD_VALUE);
    }
    if (world.segments > 1 && !taken.isEmpty()) {
      world.trace.met("a joint load of the log");
    }
    next = SimulatedLog.after(next, taken);
    StreamPosition position = send(text, taken, null);
    recordsDue.put(position.toString(), taken.size());
    return position;
  }

  private StreamPosition send(
      byte[] text, List<SimulatedLog.Entry> taken, @Nullable ErrorCode failure) {
    Map<String, SimulatedLog.Entry> last = new TreeMap<>();
    taken.stream()
        .filter(each -> !each.isBad())
        .forEach(each -> last.put(SimulationModel.keyOf(each.row()), each));
    return producer.send(
        new SimulatedCommand(
            new String(text, UTF_8),
            null,
            failure == null ? List.of() : List.of(model.dayOfFirstSegment()),
            new SimulatedCommand.Trades(
                row -> last.containsKey(SimulationModel.keyOf(row)),
                last.values().stream()
                    .filter(each -> !each.deletes())
                    .map(SimulatedLog.Entry::row)
                    .toList(),
                -1),
            false,
            failure,
            null));
  }

  private final class Host extends LoaderHost {

    Host(Loader loader) {
      super(loader);
    }

    @Override
    public CompletableFuture<Outcome> send(Command command, WatchParameters parameters) {
      StreamPosition position = load(command, Objects.requireNonNull(parameters.following()));
      return awaited.computeIfAbsent(position.toString(), first -> new CompletableFuture<>());
    }
  }
}
