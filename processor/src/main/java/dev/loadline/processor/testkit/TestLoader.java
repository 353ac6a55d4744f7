package dev.loadline.processor.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.checkpoint.internal.worker.Progress;
import dev.loadline.checkpoint.internal.worker.SegmentWorker;
import dev.loadline.checkpoint.internal.worker.WorkerStatus;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.command.json.Outcomes;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.ingest.InlineRows;
import dev.loadline.processor.internal.port.PublishedOutcome;
import dev.loadline.processor.internal.port.memory.MemoryCommands;
import dev.loadline.processor.internal.port.memory.MemoryJournal;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.internal.seal.Seal;
import dev.loadline.processor.internal.segment.Loader;
import dev.loadline.processor.internal.segment.LoaderPorts;
import dev.loadline.processor.source.Source;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.value.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * The real loader on a temporary store, with commands and journal in memory. Commands and triggers
 * run on the calling thread. A query works until the next command or restart.
 *
 * <pre>{@code
 * try (TestLoader loader = TestLoader.of(dataset)) {
 *   Outcome outcome = loader.run(Command.load("ticks").rows(Row.of("Symbol", "ACME")).build());
 *   List<Row> prices = loader.query("Prices").list();
 * }
 * }</pre>
 */
public final class TestLoader implements Tables, AutoCloseable {

  private final TemporaryFolder folder = TemporaryFolder.create();
  private final MemoryCommands commands = new MemoryCommands("commands");
  private final MemoryJournal journal = new MemoryJournal("journal");
  private final Map<String, Source> supplied = new ConcurrentHashMap<>();
  private final LoaderPorts ports;
  private volatile Instant time = Instant.parse("2026-01-01T00:00:00Z");
  private Dataset dataset;
  private @Nullable Loader loader;
  private @Nullable Reading reading;
  private int outcomesSeen;

  private TestLoader(Dataset dataset) {
    this.dataset = dataset;
    ThreadFactory threads = Thread.ofPlatform().daemon().name("loadline-test-", 1).factory();
    ports =
        new LoaderPorts(
                commands,
                journal,
                this::time,
                Executors.newCachedThreadPool(threads),
                Executors.newSingleThreadScheduledExecutor(threads))
            .withSources(topic -> supplied.getOrDefault(topic.name(), topic.source()));
  }

  /** Starts with empty tables. */
  public static TestLoader of(Dataset dataset) {
    TestLoader loader = new TestLoader(dataset);
    try {
      loader.restart();
    } catch (RuntimeException e) {
      loader.close();
      throw e;
    }
    return loader;
  }

  /**
   * Runs a command to its outcome, which may be a failure.
   *
   * @throws IllegalStateException for a fault of the machine, such as running out of memory. The
   *     command is then unanswered, and {@link #restart} tries it again.
   */
  public Outcome run(Command command) {
    return run(CommandJson.write(command));
  }

  /** As {@link #run(Command)}, for the text that a producer would send. */
  public Outcome run(String json) {
    return run(json.getBytes(UTF_8));
  }

  /** Makes the topic deliver these records from now on, whatever the scope. */
  public TestLoader supply(String topic, Row... records) {
    return supply(topic, List.of(records));
  }

  /** Makes the topic deliver these records from now on, whatever the scope. */
  public TestLoader supply(String topic, List<Row> records) {
    List<Row> copy = List.copyOf(records);
    return supply(topic, fetch -> InlineRows.deliver(copy, fetch));
  }

  /** Fetches the topic from this source from now on. Its own still decides which scopes fit. */
  public TestLoader supply(String topic, Source source) {
    Set<String> known = Definition.of(dataset).topics().keySet();
    if (!known.contains(topic)) {
      throw new IllegalArgumentException(
          "There is no topic " + Names.quote(topic) + "." + Names.hint(topic, known));
    }
    supplied.put(topic, source);
    return this;
  }

  /** The time that operations get. It stands at the start of 2026, in UTC, until it is set. */
  public Instant time() {
    return time;
  }

  public TestLoader setTime(Instant now) {
    time = now;
    return this;
  }

  /** Stops and starts again on the same store and journal. */
  public void restart() {
    restart(dataset);
  }

  /** Starts again with a changed dataset, which must fit the stored data. */
  public void restart(Dataset changed) {
    if (ports.tasks().isShutdown()) {
      throw notRunning();
    }
    stop();
    loader = Loader.open(changed, ports, folder.path(), Set.of());
    dataset = changed;
    settle();
  }

  @Override
  public Query query(String table) {
    return reading().query(table);
  }

  @Override
  public Optional<Row> find(String table, Object... key) {
    return reading().find(table, key);
  }

  /** What is sealed, each in the form {@code AsOfDate=2026-01-05}. */
  public List<String> seals() {
    return reading().seals().stream().map(Seal::name).toList();
  }

  @Override
  public void close() {
    if (!ports.tasks().isShutdown()) {
      try (folder) {
        stop();
      } finally {
        ports.tasks().shutdown();
        ports.alarms().shutdownNow();
      }
    }
  }

  private Outcome run(byte[] command) {
    settle();
    String position = commands.send(command).toString();
    settle();
    List<PublishedOutcome> published = journal.outcomesAfter(outcomesSeen);
    outcomesSeen += published.size();
    return Outcomes.merge(
        published.stream()
            .map(part -> OutcomeJson.read(part.json()))
            .filter(part -> part.position().equals(position))
            .toList());
  }

  private void settle() {
    endReading();
    List<SegmentWorker> workers = running().workers();
    // A segment's vote may let another go on.
    for (int next = 0, idle = 0; idle < workers.size(); next = (next + 1) % workers.size()) {
      SegmentWorker worker = workers.get(next);
      idle = worker.step() == Progress.BUSY ? 0 : idle + 1;
      WorkerStatus status = worker.status();
      if (status.state() == WorkerStatus.State.FAILED) {
        throw new IllegalStateException(
            "Segment %s has stopped: %s".formatted(status.segment(), status.fault()));
      }
    }
  }

  private Reading reading() {
    if (reading == null) {
      reading = running().read(Duration.ZERO);
    }
    return reading;
  }

  private void endReading() {
    if (reading != null) {
      reading.close();
      reading = null;
    }
  }

  private void stop() {
    endReading();
    if (loader != null) {
      loader.workers().forEach(SegmentWorker::release);
      loader.close();
      loader = null;
    }
  }

  private Loader running() {
    if (loader == null) {
      throw notRunning();
    }
    return loader;
  }

  private static IllegalStateException notRunning() {
    return new IllegalStateException("This loader has been closed, or its last restart failed.");
  }
}
