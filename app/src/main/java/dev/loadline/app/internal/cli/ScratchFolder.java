package dev.loadline.app.internal.cli;

import dev.loadline.connectors.internal.files.CodecLibraries;
import dev.loadline.processor.internal.storage.DurableFiles;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * Where a verb that reads files without a node keeps its scratch files and native libraries. That
 * is the temporary folder, unless the machine has made it read-only or {@code noexec}.
 */
final class ScratchFolder {

  private static final String PROPERTY = "java.io.tmpdir";

  private ScratchFolder() {}

  /** Runs the work, if need be with a private folder in the spare one as the temporary folder. */
  static <T> T with(Path spare, Supplier<T> work) {
    String usual = System.getProperty(PROPERTY);
    if (canHoldLibraries(Path.of(usual)) || !canHoldLibraries(spare)) {
      return work.get();
    }
    try {
      Path folder = Files.createTempDirectory(spare, ".loadline-scratch-");
      System.setProperty(PROPERTY, folder.toString());
      try (var unused = CodecLibraries.unpackIn(folder)) {
        return work.get();
      } finally {
        System.setProperty(PROPERTY, usual);
        DurableFiles.delete(folder);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Scratch files cannot be kept in " + spare, e);
    }
  }

  private static boolean canHoldLibraries(Path folder) {
    try {
      File probe = Files.createTempFile(folder, ".loadline-", "").toFile();
      boolean executable = probe.setExecutable(true) && probe.canExecute();
      return probe.delete() && executable;
    } catch (IOException unwritable) {
      return false;
    }
  }
}
