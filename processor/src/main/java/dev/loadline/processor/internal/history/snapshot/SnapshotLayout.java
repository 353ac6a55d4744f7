package dev.loadline.processor.internal.history.snapshot;

import dev.loadline.processor.internal.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/**
 * How a segment's snapshots come and go in one step, and share pieces. A file system has renames
 * and links for that, and a bucket has neither. Several nodes may be at work in one folder.
 */
interface SnapshotLayout {
  /** A piece as the manifest lists it, and how many bytes it took to put it there. */
  record Placed(SnapshotPiece piece, long writtenBytes) {}

  /** A snapshot that no reader sees until it is published. */
  interface Draft extends Closeable {
    /** Called once for each checksum, on the storage's threads. */
    Placed add(SnapshotPiece piece, byte[] content) throws IOException;

    void publish(SnapshotManifest manifest) throws IOException;
  }

  static SnapshotLayout of(Path folder) {
    return Storage.isLocal(folder) ? new FolderLayout(folder) : new BucketLayout(folder);
  }

  /** Makes the segment's folder, for its owner's eyes only, where folders are made. */
  void prepare() throws IOException;

  /** It first removes what kills have left. {@code earlier} gives the snapshots, newest first. */
  Draft begin(SnapshotName name, Supplier<List<StoredSnapshot>> earlier) throws IOException;

  void remove(SnapshotName name) throws IOException;
}
