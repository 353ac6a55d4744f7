package dev.loadline.connectors.internal.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A regular file, as it was when it was found.
 *
 * @param name as users know it
 * @param values what its path says of the placeholders
 */
record FoundFile(Path path, String name, Map<String, Object> values, Stamp stamp) {

  /** Differs once a file has been written to or replaced. */
  record Stamp(long size, FileTime modified, @Nullable Object identity) {

    static Stamp of(BasicFileAttributes file) {
      return new Stamp(file.size(), file.lastModifiedTime(), file.fileKey());
    }
  }

  void checkUnchanged() {
    try {
      if (!stamp.equals(Stamp.of(Files.readAttributes(path, BasicFileAttributes.class)))) {
        throw FileErrors.changed(name);
      }
    } catch (NoSuchFileException e) {
      throw FileErrors.changed(name);
    } catch (IOException e) {
      throw FileErrors.unreadable(name, e);
    }
  }
}
