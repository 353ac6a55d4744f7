package dev.loadline.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** Runs other programs, and waits for them. */
public final class Programs {

  /** The longest wait for anything. */
  static final Duration PATIENCE = Duration.ofMinutes(20);

  private static final long POLL_MILLIS = 10;

  private Programs() {}

  public static int freePort() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    }
  }

  /** Runs it to its end, and gives its output. */
  public static String run(ProcessBuilder program) throws IOException {
    Process process = program.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(String.join(" ", program.command()) + " failed:\n" + output);
    }
    return output;
  }

  public static void await(Callable<Boolean> isDone) throws Exception {
    for (long start = System.nanoTime(); !isDone.call(); TimeUnit.MILLISECONDS.sleep(POLL_MILLIS)) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IOException("A contender has not finished in " + PATIENCE + ".");
      }
    }
  }

  /** Returns when the server is ready. Throws, with its log, if it ends first or takes too long. */
  static void awaitReady(Process server, Path log, Callable<Boolean> ready) throws Exception {
    long start = System.nanoTime();
    while (!ready.call()) {
      if (server.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)
          || System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IOException("A server did not start. Its log says:\n" + Files.readString(log));
      }
    }
  }
}
