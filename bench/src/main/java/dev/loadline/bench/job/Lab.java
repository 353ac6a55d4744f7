package dev.loadline.bench.job;

import dev.loadline.bench.contender.Contender;
import dev.loadline.bench.contender.DatasetText;
import dev.loadline.bench.contender.FlightRecorder;
import dev.loadline.bench.contender.Folders;
import dev.loadline.bench.contender.LoadlineNode;
import dev.loadline.bench.contender.NodeProcess;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.data.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/** One job's files and contenders, all of which go when it is closed or the JVM is stopped. */
final class Lab implements AutoCloseable {

  static final String LOADLINE = "Loadline";

  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 1, 5);

  private final Shape shape;
  private final Options options;
  private final Consumer<String> notes;
  private final FlightRecorder recorder;
  private final Path root;
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private final Thread onSignal = new Thread(this::abandon);
  private int folders;

  Lab(String name, Shape shape, Options options, Consumer<String> notes) throws IOException {
    this.shape = shape;
    this.options = options;
    this.notes = notes;
    recorder = new FlightRecorder(options.recordings, name);
    root = options.scratch.toAbsolutePath().resolve("loadline-bench-" + UUID.randomUUID());
    // This throws once the JVM is stopping, so it comes before anything is made.
    Runtime.getRuntime().addShutdownHook(onSignal);
    Files.createDirectories(root);
    // PostgreSQL may run as another user, who has to reach its folder.
    Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx--x--x"));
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

  Path newFolder() throws IOException {
    return Files.createDirectory(root.resolve("part-" + ++folders));
  }

  DatasetText dataset() {
    return new DatasetText(shape, root.resolve("data"));
  }

  /** Writes the file of the day with this number, over any that it has. */
  DayFile day(int number, int rows, int version) throws IOException {
    return DayFile.write(dataset().data(), shape, FIRST_DAY.plusDays(number), rows, version);
  }

  List<DayFile> days(int count, int rows) throws IOException {
    List<DayFile> files = new ArrayList<>();
    for (int number = 0; number < count; number++) {
      files.add(day(number, rows, 0));
    }
    return files;
  }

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
    String all = (options.nodeOptions + " " + String.join(" ", javaOptions)).strip();
    NodeProcess process =
        new NodeProcess(options.launcher.toAbsolutePath(), newFolder(), all, recorder);
    LoadlineNode node = enter(new LoadlineNode(name, dataset, process));
    node.start();
    node.connect();
    return node;
  }

  @Override
  public void close() throws Exception {
    try {
      closeParts();
    } finally {
      Runtime.getRuntime().removeShutdownHook(onSignal);
      Folders.delete(root);
    }
    recorder.files().forEach(file -> note("Recorded " + file));
  }

  private void closeParts() throws Exception {
    if (!parts.isEmpty()) {
      try (AutoCloseable unused = this::closeParts) {
        parts.pop().close();
      }
    }
  }

  private void abandon() {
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
