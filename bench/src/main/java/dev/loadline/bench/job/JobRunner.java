package dev.loadline.bench.job;

import dev.loadline.bench.contender.BenchmarkNodeProcess;
import dev.loadline.bench.contender.Contender;
import dev.loadline.bench.contender.DatasetText;
import dev.loadline.bench.contender.FlightRecorder;
import dev.loadline.bench.contender.Folders;
import dev.loadline.bench.contender.LoadlineNode;
import dev.loadline.bench.contender.PostgresContender;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.data.Inputs;
import dev.loadline.bench.data.Shape;
import dev.loadline.bench.report.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Runs a shape's jobs. Their files and contenders go when it is closed or the JVM is stopped. */
public final class JobRunner implements AutoCloseable {

  static final String LOADLINE = "Loadline";
  static final String BASELINE = "Baseline";

  private final Shape shape;
  private final Options options;
  private final Consumer<String> notes;
  private final FlightRecorder recorder;
  private final Path root;
  private final Inputs inputs;
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private final List<LoadlineNode> shared = new ArrayList<>();
  private final Thread onSignal = new Thread(this::abandon);
  private int folders;
  private volatile boolean stopping;

  /**
   * @param notes gets the contenders' settings, and what was skipped or recorded
   */
  public JobRunner(Shape shape, Options options, Consumer<String> notes) throws IOException {
    this.shape = shape;
    this.options = options;
    this.notes = notes;
    recorder = new FlightRecorder(options.recordings);
    root = options.scratch.toAbsolutePath().resolve("loadline-bench-" + UUID.randomUUID());
    // This throws once the JVM is stopping, so it comes before anything is made.
    Runtime.getRuntime().addShutdownHook(onSignal);
    Files.createDirectories(root);
    // PostgreSQL may run as another user, who has to reach its folder.
    Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx--x--x"));
    inputs = new Inputs(Objects.requireNonNullElse(options.inputs, root), shape);
  }

  /** Throws unless every contender gave the right answer. */
  public List<Result> run(Job job) throws Exception {
    if (!job.sharesNodes()) {
      closeTo(0);
    }
    recorder.beginJob(job + "-" + shape.name());
    int kept = 0;
    try {
      if (job.sharesNodes() && shared.isEmpty()) {
        shared.addAll(builds(dataset().withAllPipelines()));
      }
      int sharedParts = parts.size();
      List<Result> results = job.run(this);
      kept = sharedParts;
      return results;
    } finally {
      closeTo(kept);
      recorder.files().forEach(file -> note("Recorded " + file));
    }
  }

  Shape shape() {
    return shape;
  }

  Options options() {
    return options;
  }

  FlightRecorder recorder() {
    return recorder;
  }

  Rounds rounds() {
    return new Rounds(options.warmUps, options.rounds, recorder);
  }

  void note(String text) {
    notes.accept(text);
  }

  /** It is deleted after whatever is owned later has been closed. */
  Path newFolder() throws IOException {
    if (stopping) {
      throw new IllegalStateException("The benchmark is stopping, so it starts nothing more.");
    }
    Path folder = Files.createDirectory(root.resolve("part-" + ++folders));
    own(() -> Folders.delete(folder));
    return folder;
  }

  DatasetText dataset() {
    return new DatasetText(shape, inputs.folder());
  }

  Inputs inputs() {
    return inputs;
  }

  /** The trades of a whole day. */
  int rows() {
    return shape.rows(options.rows);
  }

  /** One in so many of them. */
  int share(int parts) {
    return Math.ceilDiv(rows(), parts);
  }

  DayFile day(int number, int rows) throws Exception {
    return inputs.day(number, rows, 0);
  }

  List<DayFile> days(int count, int rows) throws Exception {
    List<DayFile> files = new ArrayList<>();
    for (int number = 0; number < count; number++) {
      files.add(day(number, rows));
    }
    return files;
  }

  /** Closes it at the end of the job. */
  <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  /** Owns it, and notes its settings. */
  <T extends Contender> T enter(T contender) throws Exception {
    own(contender);
    note(contender.name() + ": " + contender.settings());
    return contender;
  }

  /** Starts a node on an empty folder, and connects to it. */
  LoadlineNode node(String name, DatasetText dataset, String... javaOptions) throws Exception {
    return node(options.launcher, name, dataset, javaOptions);
  }

  /** A node of the build that is timed, on an empty folder. It has yet to be started. */
  BenchmarkNodeProcess process(String... javaOptions) throws IOException {
    return process(options.launcher, javaOptions);
  }

  /** A node of the build that is timed, and then one of the baseline if there is one. */
  List<LoadlineNode> builds(DatasetText dataset) throws Exception {
    List<LoadlineNode> nodes = new ArrayList<>(List.of(node(LOADLINE, dataset)));
    baseline(dataset).ifPresent(nodes::add);
    return nodes;
  }

  Optional<LoadlineNode> baseline(DatasetText dataset) throws Exception {
    return options.baseline == null
        ? Optional.empty()
        : Optional.of(node(options.baseline, BASELINE, dataset));
  }

  /** The builds' nodes that stay warm from one job to the next, with all pipelines. */
  List<LoadlineNode> sharedNodes() {
    return List.copyOf(shared);
  }

  void compareWithBaseline(Result result) {
    if (options.baseline != null) {
      result.speed(LOADLINE, BASELINE);
    }
  }

  /** Starts a server, or notes that none is installed. */
  Optional<PostgresContender> postgres() throws Exception {
    Optional<Path> programs =
        Optional.ofNullable(options.postgres)
            .or(PostgresContender::installed)
            .filter(PostgresContender::hasServer);
    if (programs.isPresent()) {
      return Optional.of(own(new PostgresContender(programs.get(), newFolder())));
    }
    String reason =
        "PostgreSQL's server was not found. Install it (on Debian: apt-get install postgresql), or name its folder with --postgres.";
    if (System.getenv("LOADLINE_REQUIRE_POSTGRES") != null) {
      throw new IllegalStateException(reason);
    }
    note("Skipped: " + reason);
    return Optional.empty();
  }

  @Override
  public void close() throws Exception {
    try {
      closeTo(0);
    } finally {
      Runtime.getRuntime().removeShutdownHook(onSignal);
      Folders.delete(root);
    }
  }

  private LoadlineNode node(Path launcher, String name, DatasetText dataset, String... javaOptions)
      throws Exception {
    LoadlineNode node = enter(new LoadlineNode(name, dataset, process(launcher, javaOptions)));
    node.start();
    node.connect();
    return node;
  }

  private BenchmarkNodeProcess process(Path launcher, String... javaOptions) throws IOException {
    String all = (options.nodeOptions + " " + String.join(" ", javaOptions)).strip();
    return new BenchmarkNodeProcess(launcher.toAbsolutePath(), newFolder(), all, recorder);
  }

  /** Closes the newest parts, until so many are left. The shared nodes are the oldest. */
  private void closeTo(int left) throws Exception {
    if (left == 0) {
      shared.clear();
    }
    if (parts.size() > left) {
      try (AutoCloseable unused = () -> closeTo(left)) {
        parts.pop().close();
      }
    }
  }

  private void abandon() {
    stopping = true;
    if (!Files.exists(root)) {
      return;
    }
    List<ProcessHandle> started = ProcessHandle.current().descendants().toList();
    started.forEach(ProcessHandle::destroy);
    started.forEach(process -> process.onExit().join());
    try {
      Folders.delete(root);
    } catch (IOException | RuntimeException e) {
      System.err.println("Some files are left in " + root + ".");
    }
  }
}
