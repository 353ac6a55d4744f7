package dev.loadline.it.simulation;

import dev.loadline.processor.internal.storage.DurableFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What befalls the data folder of a node that is down. */
final class Disks {

  private static final Pattern WRITE_AHEAD_LOG = Pattern.compile("[0-9]+\\.log");

  private Disks() {}

  /** Cuts each store's newest write-ahead log at any byte. RocksDB has synced its other files. */
  static void loseUnsyncedWrites(Path dataFolder, RandomGenerator random) {
    try (Stream<Path> files = Files.walk(dataFolder)) {
      SortedMap<Path, Path> newestLogs = new TreeMap<>();
      files
          .filter(file -> WRITE_AHEAD_LOG.matcher(file.getFileName().toString()).matches())
          .sorted()
          .forEach(log -> newestLogs.put(log.getParent(), log));
      for (Path log : newestLogs.values()) {
        try (FileChannel file = FileChannel.open(log, StandardOpenOption.WRITE)) {
          file.truncate((long) (file.size() * random.nextDouble()));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void wipe(Path folder) {
    try {
      DurableFiles.delete(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
