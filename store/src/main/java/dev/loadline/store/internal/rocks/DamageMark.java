package dev.loadline.store.internal.rocks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/**
 * A file in a store's folder which says that damage has been met there. Such a store may open again
 * without complaint, and fail only when the bad block is next read.
 */
public final class DamageMark {

  private static final String FILE = "damaged";

  private DamageMark() {}

  /** What is wrong with the store in this folder, if it has been found damaged. */
  public static Optional<String> in(Path storeFolder) {
    try {
      return Optional.of(Files.readString(storeFolder.resolve(FILE)));
    } catch (IOException none) {
      return Optional.empty();
    }
  }

  /** A full disk, a lock or a missing permission is no damage, and leaves no mark. */
  static boolean leaveIfCorrupt(Path databaseFolder, RocksDBException fault) {
    Status status = fault.getStatus();
    boolean corrupt = status != null && status.getCode() == Status.Code.Corruption;
    if (corrupt) {
      leave(databaseFolder, fault);
    }
    return corrupt;
  }

  static void leave(Path databaseFolder, Exception damage) {
    try {
      Files.writeString(databaseFolder.resolveSibling(FILE), String.valueOf(damage.getMessage()));
    } catch (IOException e) {
      damage.addSuppressed(e);
    }
  }
}
