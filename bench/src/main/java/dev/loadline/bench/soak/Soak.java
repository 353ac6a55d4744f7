package dev.loadline.bench.soak;

import dev.loadline.bench.contender.BenchmarkNodeProcess;
import dev.loadline.bench.contender.Folders;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The soak's command line. */
@Command(
    name = "soak",
    sortOptions = false,
    usageHelpWidth = 100,
    description = {
      "Runs three nodes and three brokers under load, on Linux. It kills them, fills a disk and damages files, and checks every outcome and read.",
      "It ends with 1 at the first violation, and then keeps its folder with the logs."
    })
@SuppressWarnings("NullAway.Init")
public final class Soak implements Callable<Integer> {

  private static final int MINUTES_A_ROUND = 4;

  @Spec private CommandSpec spec;

  @Option(
      names = "--minutes",
      description = "How long, with " + SoakFault.KILLS_A_MINUTE + " kills a minute. Default: 20.")
  private int minutes = 20;

  @Option(names = "--seed", description = "Chooses the faults and the commands. Default: any.")
  private long seed = ThreadLocalRandom.current().nextInt(1_000_000);

  @Option(
      names = "--rounds",
      description =
          "How often brokers, the disk, stores and snapshots fail. Default: once in "
              + MINUTES_A_ROUND
              + " minutes.")
  private @Nullable Integer rounds;

  @Option(
      names = "--volume",
      paramLabel = "<folder>",
      description =
          "Where an empty file system of 512 MiB to 2 GiB is mounted, which it may fill. Default: a tmpfs of its own.")
  private @Nullable Path givenVolume;

  @Option(
      names = "--scratch",
      paramLabel = "<folder>",
      description = "Where its own folder goes. Default: the temporary folder.")
  private Path scratch = Path.of(System.getProperty("java.io.tmpdir"));

  @Option(names = "--launcher", hidden = true, defaultValue = "${sys:loadline.launcher:-loadline}")
  private Path launcher;

  @Option(names = "--own-mounts", hidden = true, defaultValue = "${env:LOADLINE_OWN_MOUNTS:-false}")
  private boolean hasOwnMounts;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Prints this.")
  boolean help;

  @Override
  public Integer call() throws Exception {
    int roundCount = Objects.requireNonNullElse(rounds, Math.ceilDiv(minutes, MINUTES_A_ROUND));
    if (minutes < 1 || roundCount < 1) {
      throw usage("--minutes and --rounds must be 1 or more.");
    }
    if (!Files.exists(Path.of("/proc/self/status"))) {
      throw usage("The soak needs Linux, whose /proc it reads.");
    }
    if (!Files.isDirectory(scratch)) {
      throw usage("--scratch " + scratch + " is not a folder.");
    }
    Path folder = Files.createTempDirectory(scratch.toAbsolutePath(), "loadline-soak-");
    try (Volume volume = volume(folder)) {
      print("Seed %s, in %s.".formatted(seed, folder));
      BenchmarkNodeProcess.cacheClasses(launcher);
      try (SoakCluster cluster = new SoakCluster(launcher, folder, volume)) {
        new SoakRun(minutes, roundCount, seed, this::print).run(cluster, volume);
      }
    } catch (Violation violation) {
      print("\nFAILED with seed %s. %s".formatted(seed, violation.getMessage()));
      print("The logs are in " + folder.resolve("logs") + ".");
      return 1;
    }
    Folders.delete(folder);
    print("\nPassed.");
    return 0;
  }

  private Volume volume(Path folder) throws IOException {
    try {
      if (givenVolume != null) {
        return Volume.in(givenVolume);
      }
      if (!hasOwnMounts) {
        throw new IOException("It may not mount here, since unshare gives it no mount namespace.");
      }
      return Volume.mountAt(folder.resolve("volume"));
    } catch (IOException e) {
      Folders.delete(folder);
      throw usage(
          "The soak has no disk to fill. %s%nMount a small one, as with mount -t tmpfs -o size=512m tmpfs FOLDER, and give --volume FOLDER."
              .formatted(e.getMessage()));
    }
  }

  private ParameterException usage(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  private void print(String line) {
    PrintWriter out = spec.commandLine().getOut();
    out.println(line);
    out.flush();
  }
}
