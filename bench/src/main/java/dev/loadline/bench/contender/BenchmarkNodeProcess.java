package dev.loadline.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.app.internal.protocol.NodeFile;
import dev.loadline.connectors.internal.kafka.ClientFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code loadline run} in a folder, which can be ended and started again. */
public final class BenchmarkNodeProcess {

  private final Path launcher;
  private final Path folder;
  private final Path dataDir;
  private final String javaOptions;
  private final FlightRecorder recorder;
  private @Nullable Process process;

  public BenchmarkNodeProcess(
      Path launcher, Path folder, String javaOptions, FlightRecorder recorder) {
    this.launcher = launcher;
    this.folder = folder;
    this.javaOptions = javaOptions;
    this.recorder = recorder;
    dataDir = folder.resolve(".loadline");
  }

  /** Has the launcher make the class cache now, which it would do after a first start. */
  public static void cacheClasses(Path launcher) throws IOException {
    ProcessBuilder call = new ProcessBuilder(launcher.toString(), "--version");
    call.environment().put("LOADLINE_BUILD", "never");
    call.environment().put("LOADLINE_NODE_CACHE", "now");
    Programs.run(call);
  }

  /** The most memory that it has had resident since its start, where Linux tells. */
  public OptionalDouble peakGigabytes() throws IOException {
    Path status = Path.of("/proc", Long.toString(running().pid()), "status");
    if (!Files.exists(status)) {
      return OptionalDouble.empty();
    }
    return Files.readAllLines(status).stream()
        .filter(line -> line.startsWith("VmHWM:"))
        .mapToDouble(kibibytes -> Long.parseLong(kibibytes.replaceAll("\\D", "")) * 1024 / 1e9)
        .findFirst();
  }

  public void backUp() throws IOException {
    Programs.run(command("backup", "backup"));
  }

  /** The node must have ended, and be {@linkplain #clear clear}. */
  public void importFrom(BenchmarkNodeProcess other) throws IOException {
    Programs.run(command("import", other.folder.resolve("backup").toString()));
  }

  /** Deletes the last backup, and the data folder too if the node has ended. */
  public void clear() throws IOException {
    Folders.delete(folder.resolve("backup"));
    if (process == null) {
      Folders.delete(dataDir);
    }
  }

  /** Leaves only the journal. The node must have ended. */
  public void deleteStore() throws IOException {
    Folders.delete(dataDir.resolve("store"));
  }

  /** The size of the journal's records in the broker's files. */
  public long journalBytes() throws IOException {
    try (Stream<Path> files = Files.walk(dataDir.resolve("kafka"))) {
      return files
          .filter(file -> file.toString().matches(".*\\.journal-\\d+/\\d+\\.log"))
          .mapToLong(file -> file.toFile().length())
          .sum();
    }
  }

  Path launcher() {
    return launcher;
  }

  Path folder() {
    return folder;
  }

  String javaOptions() {
    return javaOptions;
  }

  /** Returns when every segment has recovered. */
  void start(String name) throws Exception {
    // A killed node leaves its address behind, and another program may have that port by now.
    NodeFile.delete(dataDir);
    Path log = folder.resolve("node.log");
    ProcessBuilder run = command("run");
    run.environment().put("LOADLINE_JAVA_OPTS", javaOptions + " " + recorder.javaOptions());
    process = run.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    recorder.follow(process.toHandle(), name);
    Programs.awaitReady(process, log, this::isReady);
  }

  /** A call of the launcher in the node's folder. */
  ProcessBuilder command(String... arguments) {
    ProcessBuilder call = new ProcessBuilder(launcher.toString()).directory(folder.toFile());
    call.command().addAll(List.of(arguments));
    call.environment().put("LOADLINE_BUILD", "never");
    call.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    // A class cache that is made in the background would take time from what is measured.
    call.environment().putIfAbsent("LOADLINE_NODE_CACHE", "never");
    return call;
  }

  /** Ends it by SIGKILL, or else by SIGTERM, and waits. Does nothing if it has ended. */
  void end(boolean kill) throws IOException {
    Process ending = process;
    if (ending == null) {
      return;
    }
    process = null;
    try {
      recorder.leave(ending.toHandle());
    } finally {
      if (kill) {
        ending.destroyForcibly();
      } else {
        ending.destroy();
      }
      ending.onExit().join();
    }
  }

  /** The node's dataset file names this port under {@code postgres}. */
  public String jdbcUrl(int port) {
    return "jdbc:postgresql://127.0.0.1:%d/bench?user=bench&options=-c%%20loadline.max_rows=100000000&password=%s"
        .formatted(port, NodeFile.read(dataDir).orElseThrow().token().orElseThrow().reveal());
  }

  Path clientFile() {
    return dataDir.resolve(ClientFile.NAME);
  }

  InputStream get(String target) throws IOException {
    return request(NodeFile.read(dataDir).orElseThrow(), target).getInputStream();
  }

  InputStream post(String target, String text) throws IOException {
    HttpURLConnection request = request(NodeFile.read(dataDir).orElseThrow(), target);
    request.setDoOutput(true);
    request.setRequestProperty("Content-Type", "text/plain");
    request.getOutputStream().write(text.getBytes(UTF_8));
    if (request.getResponseCode() != HttpURLConnection.HTTP_OK) {
      throw new IOException(new String(request.getErrorStream().readAllBytes(), UTF_8));
    }
    return request.getInputStream();
  }

  private boolean isReady() throws IOException {
    Optional<NodeFile> node = NodeFile.read(dataDir);
    if (node.isEmpty()) {
      return false;
    }
    HttpURLConnection probe = request(node.get(), "/health/ready");
    try {
      return probe.getResponseCode() == HttpURLConnection.HTTP_OK;
    } finally {
      probe.disconnect();
    }
  }

  private static HttpURLConnection request(NodeFile node, String target) throws IOException {
    HttpURLConnection request =
        (HttpURLConnection) node.url().resolve(target).toURL().openConnection();
    request.setReadTimeout((int) Programs.PATIENCE.toMillis());
    node.token()
        .ifPresent(token -> request.setRequestProperty("Authorization", token.authorization()));
    return request;
  }

  private Process running() {
    return Objects.requireNonNull(process, "The node has ended.");
  }
}
