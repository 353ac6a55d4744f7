package dev.loadline.bench.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A process that is ended and started again, with one data folder and one log. */
abstract class ServerProcess {

  private final String name;
  private final ProcessBuilder run;
  private final Path dataDir;
  private final Path log;
  private volatile @Nullable Process process;
  private volatile boolean hasBeenReady;
  private boolean retired;
  private long launchedAtByte;

  ServerProcess(String name, ProcessBuilder run, Path dataDir, Path log) {
    this.name = name;
    this.run = run;
    this.dataDir = dataDir;
    this.log = log;
    run.redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
  }

  static void startAll(List<? extends ServerProcess> servers, Referee referee) throws Exception {
    for (ServerProcess server : servers) {
      server.launch();
    }
    for (ServerProcess server : servers) {
      server.awaitReady(referee);
    }
  }

  abstract boolean isReady() throws InterruptedException;

  /** What it ends with after a SIGTERM. */
  abstract int statusOfStop();

  Path dataDir() {
    return dataDir;
  }

  long pid() {
    return Objects.requireNonNull(process).pid();
  }

  synchronized void launch() throws IOException {
    if (!retired) {
      launchedAtByte = log.toFile().length();
      process = run.start();
    }
  }

  /** Sends SIGKILL, and waits for the end. */
  void kill() {
    requireRunning();
    forget().ifPresent(ending -> ending.destroyForcibly().onExit().join());
  }

  /** Sends SIGTERM, and waits for the end. */
  void stop(Referee referee) throws Exception {
    Process ending = Objects.requireNonNull(process);
    requireRunning();
    ending.destroy();
    referee.await(name + " to stop", this::hasEnded);
    Violation.require(
        ending.exitValue() == statusOfStop(), "The stop of %s failed. %s", name, lastWords());
    forget();
  }

  /** Kills it if it runs, and lets nothing start it again. Any thread may call this. */
  synchronized void retire() {
    retired = true;
    forget().ifPresent(ending -> ending.destroyForcibly().onExit().join());
  }

  /** Whether the process that was launched last has ended by itself. */
  boolean hasEnded() {
    Process last = process;
    return last != null && !last.isAlive();
  }

  void requireRunning() {
    if (hasEnded()) {
      throw new Violation("The process of %s ended by itself. %s".formatted(name, lastWords()));
    }
  }

  /** Since its last launch. */
  boolean hasBeenReady() {
    return hasBeenReady;
  }

  void awaitReady(Referee referee) throws Exception {
    referee.await(
        name + " to be ready",
        () -> {
          requireRunning();
          return isReady();
        });
    hasBeenReady = true;
  }

  String log() {
    return logFrom(0);
  }

  synchronized String logSinceLaunch() {
    return logFrom(launchedAtByte);
  }

  private String logFrom(long firstByte) {
    try (InputStream text = Files.newInputStream(log)) {
      text.skipNBytes(firstByte);
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return name;
  }

  private Optional<Process> forget() {
    Optional<Process> last = Optional.ofNullable(process);
    process = null;
    hasBeenReady = false;
    return last;
  }

  String lastWords() {
    String text = logSinceLaunch().strip();
    return "Its log ends:\n" + text.substring(Math.max(0, text.length() - 1500));
  }
}
