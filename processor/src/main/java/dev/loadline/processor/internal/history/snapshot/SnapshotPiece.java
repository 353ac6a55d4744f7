package dev.loadline.processor.internal.history.snapshot;

import dev.loadline.processor.internal.hash.Sha256;
import dev.loadline.processor.internal.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One file of a snapshot: some whole items of the store's export, named by their SHA-256.
 *
 * @param upload null if it lies in the snapshot's folder. Otherwise it is shared, as {@code
 *     pieces/[checksum].[upload]} beside that
 */
record SnapshotPiece(String checksum, long bytes, @Nullable UUID upload) {
  static final String SHARED = "pieces";

  static SnapshotPiece of(byte[] content) {
    return new SnapshotPiece(Sha256.hex(content), content.length, null);
  }

  static boolean isShared(Path file) {
    return String.valueOf(file.getFileName()).matches("[0-9a-f]{64}\\.[-0-9a-f]{36}");
  }

  SnapshotPiece sharedBy(UUID id) {
    return new SnapshotPiece(checksum, bytes, id);
  }

  Path fileOf(Path snapshot) {
    return upload == null
        ? snapshot.resolve(checksum)
        : snapshot.resolveSibling(SHARED).resolve(checksum + "." + upload);
  }

  /** Empty if the file holds anything else. */
  Optional<byte[]> readOf(Path snapshot) throws IOException {
    int enoughToTell = (int) Math.min(bytes, Integer.MAX_VALUE - 1) + 1;
    return Optional.of(Storage.of(snapshot).readUpTo(fileOf(snapshot), enoughToTell))
        .filter(content -> content.length == bytes && Sha256.hex(content).equals(checksum));
  }

  /** Whether the snapshot's file of it is sound, and so may serve another. */
  boolean holds(Path snapshot, byte[] content) {
    try {
      return Arrays.equals(
          Storage.of(snapshot).readUpTo(fileOf(snapshot), content.length + 1), content);
    } catch (IOException absent) {
      return false;
    }
  }
}
