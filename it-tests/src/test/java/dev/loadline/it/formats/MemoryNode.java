package dev.loadline.it.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.checkpoint.internal.worker.Progress;
import dev.loadline.checkpoint.internal.worker.SegmentWorker;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.maintenance.Snapshotter;
import dev.loadline.processor.internal.history.verify.Verification;
import dev.loadline.processor.internal.history.verify.Verifier;
import dev.loadline.processor.internal.port.memory.MemoryCommands;
import dev.loadline.processor.internal.port.memory.MemoryJournal;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.internal.segment.Loader;
import dev.loadline.processor.internal.segment.LoaderPorts;
import dev.loadline.store.Row;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** One segment on streams in memory, at a time that stands still. */
public final class MemoryNode implements AutoCloseable {

  static final Instant TIME = Instant.parse("2026-01-01T00:00:00Z");

  public final MemoryJournal journal = new MemoryJournal("journal");
  final MemoryCommands commands = new MemoryCommands("commands");

  private final Path dataDir;
  private final ExecutorService tasks = Executors.newCachedThreadPool();
  private final ScheduledExecutorService alarms = Executors.newSingleThreadScheduledExecutor();
  private final LoaderPorts ports = new LoaderPorts(commands, journal, () -> TIME, tasks, alarms);
  private Dataset dataset;
  private Loader loader;

  public MemoryNode(Path dataDir) {
    this.dataDir = dataDir;
  }

  public void start(Dataset next) {
    stop();
    dataset = next;
    loader = Loader.open(dataset, ports, dataDir, Set.of());
    settle();
  }

  public Outcome run(Command.Builder command) {
    return run(CommandJson.write(command.build()));
  }

  Outcome run(byte[] record) {
    int earlier = journal.outcomesAfter(0).size();
    commands.send(record);
    settle();
    assertThat(journal.outcomesAfter(earlier)).hasSize(1);
    return OutcomeJson.read(journal.outcomesAfter(earlier).getFirst().json());
  }

  public Loader loader() {
    return loader;
  }

  public List<Row> rows(String table) {
    try (Reading reading = loader.read(Duration.ZERO)) {
      return reading.query(table).list();
    }
  }

  public void snapshot() {
    snapshot(0);
  }

  /** The journal may be trimmed up to the offset. */
  public void snapshot(long oldestNeeded) {
    new Snapshotter(Definition.of(dataset).snapshots(), loader, ports, segment -> oldestNeeded, 0)
        .take();
  }

  Verification verify() {
    return Verifier.verify(Definition.of(dataset), loader, ports, 0);
  }

  public void stop() {
    if (loader != null) {
      loader.workers().forEach(SegmentWorker::release);
      loader.close();
      loader = null;
    }
  }

  @Override
  public void close() {
    stop();
    tasks.shutdown();
    alarms.shutdownNow();
  }

  private void settle() {
    SegmentWorker worker = loader.workers().getFirst();
    Progress progress = Progress.BUSY;
    while (progress == Progress.BUSY) {
      progress = worker.step();
    }
    assertThat(worker.status().fault()).isNull();
  }
}
