package dev.loadline.connectors.internal.watch;

import static dev.loadline.store.ColumnType.DATE;
import static dev.loadline.store.ColumnType.INT;
import static dev.loadline.store.ColumnType.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.loadline.connectors.files.CsvSource;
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
import dev.loadline.processor.internal.history.maintenance.GuardedClock;
import dev.loadline.processor.internal.watch.plan.WatchPlan;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.Table;
import dev.loadline.store.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real folder and the real loader, with a clock that the test moves, and no file events. */
@Timeout(120)
abstract class OnWatchedFolder implements WatchHost {
  static final String MON = "data/2026-01-05/";
  static final String TUE = "data/2026-01-06/";
  static final Duration SECOND = Duration.ofSeconds(1);

  record Sent(String json, CompletableFuture<Outcome> outcome) {}

  @TempDir Path folder;
  TestLoader loader;
  Watcher watcher;
  Dataset dataset;
  IntPredicate owned = segment -> true;
  ChangeHints hints = ChangeHints.NONE;

  /** How far the machine's clock has been set from the loader's. */
  Duration leap = Duration.ZERO;

  /** Whether commands stay on the stream until {@link #runCommands}. */
  boolean holdingCommands;

  final List<Sent> stream = new ArrayList<>();
  final List<Command> commands = new ArrayList<>();
  final List<Outcome> outcomes = new ArrayList<>();

  @BeforeEach
  void createFolder() throws IOException {
    Files.createDirectory(folder.resolve("data"));
  }

  @AfterEach
  void stop() {
    if (watcher != null) {
      watcher.close();
    }
    if (loader != null) {
      loader.close();
    }
  }

  @Override
  public boolean owns(int segment) {
    return owned.test(segment);
  }

  @Override
  public <T> Optional<T> read(int segment, Function<Tables, T> reader) {
    return Optional.of(reader.apply(loader));
  }

  @Override
  public <T> Optional<T> readAll(Function<Tables, T> reader) {
    return Optional.of(reader.apply(loader));
  }

  @Override
  public Optional<List<String>> seals() {
    return Optional.of(loader.seals());
  }

  @Override
  public Optional<Boolean> hasAnswered(int segment, String id) {
    return Optional.of(outcomes.stream().anyMatch(outcome -> outcome.id().equals(id)));
  }

  @Override
  public CompletableFuture<Outcome> send(Command command, WatchParameters watchParameters) {
    commands.add(command);
    stream.add(
        new Sent(
            new String(CommandJson.write(command, watchParameters), UTF_8),
            new CompletableFuture<>()));
    return stream.getLast().outcome();
  }

  static DatasetBuilder tables() {
    return Dataset.named("risk")
        .addTable(
            Table.named("Trades")
                .column("Day", DATE)
                .column("Id", STRING)
                .column("Qty", INT)
                .key("Day", "Id")
                .partitionBy("Day")
                .build());
  }

  CsvSource csv() {
    return CsvSource.at(folder, "data/{Day}/*.csv");
  }

  static Topic.Builder topic(String name, CsvSource source) {
    return Topic.named(name, source.build()).into("Trades");
  }

  /** A REPLACE of "trades", with no quiet period. */
  static Watch.Builder watch() {
    return Watch.named("landing", "trades").waitAfterLastChange(Duration.ZERO);
  }

  static Watch.Builder loadWatch() {
    return watch().operation(OperationType.LOAD);
  }

  void start(Watch.Builder watch) throws IOException {
    start(watch, csv());
  }

  void start(Watch.Builder watch, CsvSource source) throws IOException {
    start(tables().addTopic(topic("trades", source).build()).addWatch(watch.build()));
  }

  /** The clock starts at the file system's time. */
  void start(DatasetBuilder builder) throws IOException {
    dataset = builder.build();
    loader = TestLoader.of(dataset).setTime(awaitNextTick());
    awaitNextTick();
    restartWatcher();
  }

  void restartWatcher() {
    if (watcher != null) {
      watcher.close();
    }
    watcher = new Watcher(plan(), this, hints, newClock());
    settle();
  }

  GuardedClock newClock() {
    return new GuardedClock(
        () -> loader.time().plus(leap),
        () -> Duration.between(Instant.EPOCH, loader.time()).toNanos());
  }

  WatchPlan plan() {
    return new WatchPlan(Definition.of(dataset), Definition.of(dataset).watches().get("landing"));
  }

  /** Steps until nothing is left to do at this time. */
  void settle() {
    boolean busy = true;
    while (busy) {
      busy = watcher.step();
      if (!holdingCommands && !stream.isEmpty()) {
        runCommands();
        busy = true;
      }
    }
  }

  void runCommands() {
    while (!stream.isEmpty()) {
      Sent sent = stream.removeFirst();
      outcomes.add(loader.run(sent.json()));
      sent.outcome().complete(outcomes.getLast());
    }
  }

  /** A sweep comes each second, so a change is seen one second after it is made. */
  void pass(int seconds) {
    for (int i = 0; i < seconds; i++) {
      jump(SECOND);
    }
  }

  void jump(Duration time) {
    loader.setTime(loader.time().plus(time));
    settle();
  }

  /** Writes rows such as {@code a,1} under their header. */
  Path write(String name, String... rows) throws IOException {
    return writeText(name, "Id,Qty\n" + String.join("\n", rows) + "\n");
  }

  Path writeText(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    awaitNextTick();
    return Files.writeString(file, text);
  }

  /** The rows, as {@code 5 a=1} for the 5th of January. */
  List<String> rows() {
    return loader.query("Trades").stream()
        .map(r -> r.getDate("Day").getDayOfMonth() + " " + r.getString("Id") + "=" + r.get("Qty"))
        .toList();
  }

  List<String> filesOfLastOutcome() {
    return outcomes.getLast().sources().stream().map(Outcome.SourceCounts::file).toList();
  }

  WatchStatus whole() {
    return watcher.statuses().getFirst();
  }

  WatchStatus firstScope() {
    return watcher.statuses().get(1);
  }

  Outcome order(OperationType pauseOrResume) {
    return loader.run(Command.of(pauseOrResume, List.of()).watch("landing").build());
  }

  /** File times move in ticks of some milliseconds, and tests are quicker than that. */
  private Instant awaitNextTick() throws IOException {
    FileTime before = fileTime();
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .atMost(Duration.ofMinutes(1))
        .until(() -> fileTime().compareTo(before) > 0);
    return fileTime().toInstant();
  }

  private FileTime fileTime() throws IOException {
    return Files.getLastModifiedTime(Files.writeString(folder.resolve(".tick"), "x"));
  }
}
