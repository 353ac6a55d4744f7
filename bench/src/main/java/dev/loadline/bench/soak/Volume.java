package dev.loadline.bench.soak;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.loadline.bench.contender.Folders;
import dev.loadline.bench.contender.Programs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder on a small file system that the soak may fill. */
final class Volume implements AutoCloseable {

  private static final long MIB = 1 << 20;
  private static final long LEAST_MIB = 400;
  private static final long MOST_MIB = 2048;

  private final Path folder;
  private final boolean mounted;

  private Volume(Path folder, boolean mounted) {
    this.folder = folder;
    this.mounted = mounted;
  }

  /** Only for a process with a mount namespace of its own, from which no mount can be left. */
  static Volume mountAt(Path folder) throws IOException {
    String point = Files.createDirectories(folder).toString();
    Programs.run(new ProcessBuilder("mount", "-t", "tmpfs", "-o", "size=512m", "soak", point));
    return new Volume(folder, true);
  }

  /** Refuses what could be a disk that anything else depends on. */
  static Volume in(Path given) throws IOException {
    if (!Files.isDirectory(given)) {
      throw new IOException(given + " is not a folder.");
    }
    Path root = given.toRealPath();
    Path parent = root.getParent();
    if (parent == null || device(parent).equals(device(root))) {
      throw new IOException(given + " is not where a file system of its own is mounted.");
    }
    FileStore store = Files.getFileStore(root);
    if (store.getTotalSpace() > MOST_MIB * MIB || store.getUsableSpace() < LEAST_MIB * MIB) {
      throw new IOException(
          "%s must have %s MiB free, and at most %s MiB in all."
              .formatted(given, LEAST_MIB, MOST_MIB));
    }
    try (var entries = Files.list(root)) {
      if (entries.anyMatch(entry -> !entry.endsWith("lost+found"))) {
        throw new IOException(given + " is not empty, so something else may need its room.");
      }
    }
    return new Volume(Files.createDirectory(root.resolve("soak")), false);
  }

  Path folder() {
    return folder;
  }

  /** Takes whatever room there is now. */
  void fill() throws IOException {
    byte[] zeros = new byte[1 << 16];
    try (OutputStream filler = Files.newOutputStream(filler(), CREATE, APPEND)) {
      for (long written = 0; written <= MOST_MIB * MIB; written += zeros.length) {
        filler.write(zeros);
      }
    } catch (IOException full) {
      return;
    }
    throw new IOException(folder + " does not fill up. Is it compressed?");
  }

  void free() throws IOException {
    Files.delete(filler());
  }

  @Override
  public void close() throws IOException {
    if (mounted) {
      Programs.run(new ProcessBuilder("umount", folder.toString()));
    }
    Folders.delete(folder);
  }

  private Path filler() {
    return folder.resolve("filler");
  }

  private static Object device(Path path) throws IOException {
    return Files.getAttribute(path, "unix:dev");
  }
}
