package dev.loadline.it.simulation;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.connectors.files.CsvSource;
import dev.loadline.connectors.internal.watch.ChangeHints;
import dev.loadline.connectors.internal.watch.WatchHost;
import dev.loadline.connectors.internal.watch.Watcher;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Watch;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.read.AnswerQuery;
import dev.loadline.processor.internal.segment.Loader;
import dev.loadline.processor.internal.watch.plan.WatchPlan;
import dev.loadline.store.Aggregate;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.Tables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Drops CSV files into a watched folder, and holds the watch to loading each of them once, and
 * whole.
 */
final class FileTraffic {

  private static final String NAME = "arrivals";
  private static final String TABLE = "Arrivals";

  private final World world;
  private final Producer producer;
  private final Path folder;
  private final Map<String, Integer> rowsByFile = new TreeMap<>();
  private final Set<String> loaded = new HashSet<>();
  private final Map<String, CompletableFuture<Outcome>> awaited = new HashMap<>();

  FileTraffic(World world, Producer producer, Path folder) {
    this.world = world;
    this.producer = producer;
    this.folder = folder;
  }

  static void addTo(DatasetBuilder dataset, Path folder) {
    dataset
        .addTable(
            Table.named(TABLE)
                .column("Day", ColumnType.DATE)
                .column("File", ColumnType.STRING)
                .column("Line", ColumnType.INT)
                .key("Day", "File", "Line")
                .partitionBy("Day")
                .build())
        .addTopic(
            Topic.named(NAME, CsvSource.at(folder, "in/{Day}_*.csv").build())
                .into(TABLE)
                .fileColumn("File")
                .build())
        .addWatch(
            Watch.named(NAME, NAME)
                .operation(OperationType.LOAD)
                .waitAfterLastChange(Duration.ZERO)
                .build());
  }

  Watcher watcherOn(Dataset dataset, Loader loader) {
    Definition definition = Definition.of(dataset);
    return new Watcher(
        new WatchPlan(definition, definition.watches().get(NAME)),
        new Host(loader),
        ChangeHints.NONE,
        world::now);
  }

  /** Now and then one is large enough for several batches and blocks. */
  void dropFile() {
    String name = "in/%s_%s.csv".formatted(world.oneOf(Producer.DAYS), rowsByFile.size());
    int rows = world.oneIn(12) ? 20_000 : 1 + world.random.nextInt(5);
    try {
      Files.createDirectories(folder.resolve("in"));
      Files.write(
          folder.resolve(name),
          Stream.concat(Stream.of("Line"), IntStream.range(0, rows).mapToObj(Integer::toString))
              .toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    rowsByFile.put(name, rows);
    world.trace.note(name + " arrives");
  }

  void hear(Outcome outcome) {
    for (Outcome.SourceCounts source : outcome.sources()) {
      if (source.topic().equals(NAME)
          && source.file() != null
          && !outcome.failed()
          && !outcome.duplicate()) {
        world.trace.met("a watched file");
        world.trace.require(
            Promise.EXACTLY_ONCE,
            loaded.add(source.file()),
            () -> source.file() + " was loaded twice.");
      }
    }
    Optional.ofNullable(awaited.remove(outcome.position()))
        .ifPresent(future -> future.complete(outcome));
  }

  /** Those that have yet to be loaded. A file that is there only in part breaks a promise. */
  Set<String> lackingIn(List<Tables> segments) {
    Set<String> lacking = new TreeSet<>(rowsByFile.keySet());
    for (Tables segment : segments) {
      for (Row file : segment.query(TABLE).aggregate(List.of("File"), Aggregate.count())) {
        long rows = ((Number) file.get(file.columns().getLast())).longValue();
        lacking.remove(file.getString("File"));
        world.trace.require(
            Promise.ATOMIC,
            rows == rowsByFile.get(file.getString("File")),
            () -> "a store holds only a part of a file: " + file);
      }
    }
    return lacking;
  }

  private final class Host extends LoaderHost implements WatchHost {

    Host(Loader loader) {
      super(loader);
    }

    @Override
    public <T> Optional<T> readAll(Function<Tables, T> reader) {
      return Optional.empty();
    }

    /** A run with a watch has none. */
    @Override
    public Optional<List<String>> seals() {
      return Optional.of(List.of());
    }

    @Override
    public Optional<Boolean> hasAnswered(int segment, String id) {
      return view(segment, view -> view.ask(new AnswerQuery(id)).kept().isPresent());
    }

    @Override
    public CompletableFuture<Outcome> send(Command command, WatchParameters parameters) {
      List<LocalDate> days =
          command.scope().value("Day").stream()
              .map(day -> LocalDate.parse(day.toString()))
              .toList();
      String text = new String(CommandJson.write(command, parameters), StandardCharsets.UTF_8);
      StreamPosition position =
          producer.send(
              new SimulatedCommand(
                  text, null, days, new SimulatedCommand.Watching(), false, null, null));
      return awaited.computeIfAbsent(position.toString(), first -> new CompletableFuture<>());
    }
  }
}
