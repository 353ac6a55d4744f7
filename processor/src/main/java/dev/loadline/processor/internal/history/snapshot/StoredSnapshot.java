package dev.loadline.processor.internal.history.snapshot;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.port.StreamIdentity;
import dev.loadline.processor.internal.storage.RequestQueue;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.store.internal.rocks.ExportedPartitions;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A snapshot whose manifest is sound. Its pieces are checked as they are read. */
public final class StoredSnapshot {

  private static final int FEW_PARTITIONS = 16;
  private static final int PIECES_READ_FOR_ONE = 4;

  private final Path folder;
  private final SnapshotManifest manifest;

  StoredSnapshot(Path folder, SnapshotManifest manifest) {
    this.folder = folder;
    this.manifest = manifest;
  }

  public Path folder() {
    return folder;
  }

  /** It holds every commit before this place in the journal, and no other. */
  public JournalPosition place() {
    return manifest.place();
  }

  public StreamToken token() {
    return manifest.token();
  }

  /** Whether its token is known to point into this command stream. */
  public boolean isOf(StreamIdentity commands) {
    return commands.streamId().equals(manifest.commands());
  }

  /** Whether its token is known to point into another. */
  public boolean isOfAnotherThan(StreamIdentity commands) {
    return manifest.commands() != null && !isOf(commands);
  }

  /** What these take together, with each piece that they share counted once. */
  public static long bytesOf(List<StoredSnapshot> snapshots) {
    return snapshots.stream()
        .flatMap(snapshot -> snapshot.manifest.pieces().stream())
        .distinct()
        .mapToLong(SnapshotPiece::bytes)
        .sum();
  }

  /** No commit in it is later. */
  public Instant taken() {
    return manifest.taken();
  }

  /** Its whole size, with the pieces that it shares. */
  public long bytes() {
    return manifest.pieces().stream().mapToLong(SnapshotPiece::bytes).sum();
  }

  /**
   * Hands over each piece in order, once it has passed its checksum.
   *
   * @throws SnapshotException at the first that does not
   */
  public void read(Consumer<byte[]> pieces) {
    try (RequestQueue<byte[]> requests = new RequestQueue<>(folder, pieces)) {
      for (SnapshotPiece piece : manifest.pieces()) {
        requests.add(() -> contentOf(piece));
      }
      requests.finish();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** As {@link #read}, when they are asked for. */
  public Stream<byte[]> pieces() {
    return manifest.pieces().stream().map(this::contentOf);
  }

  /** Its partitions, for which only the pieces that they lie in are read. */
  public ExportedPartitions partitions() {
    return new ExportedPartitions(
        manifest.pieces().size(), piece -> contentOf(manifest.pieces().get(piece)));
  }

  /** Whether so many {@link #partitions} are read sooner one by one than with all the others. */
  public boolean isWorthSeeking(int partitions) {
    return partitions <= FEW_PARTITIONS + manifest.pieces().size() / PIECES_READ_FOR_ONE;
  }

  SnapshotManifest manifest() {
    return manifest;
  }

  /** Reads it all, and says what is wrong with it. */
  public Optional<String> damage() {
    try {
      read(piece -> {});
      return Optional.empty();
    } catch (SnapshotException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private byte[] contentOf(SnapshotPiece piece) {
    try {
      try {
        return piece
            .readOf(folder)
            .orElseThrow(() -> damaged(piece, "does not match its checksum"));
      } catch (NoSuchFileException e) {
        throw Storage.hasEntries(folder)
            ? damaged(piece, "is missing")
            : new SnapshotException(
                "The snapshot " + folder + " was removed while it was read.", e);
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private SnapshotException unreadable(IOException cause) {
    return new SnapshotException(
        "The snapshot " + folder + " cannot be read: " + cause + ".", cause);
  }

  private SnapshotException damaged(SnapshotPiece piece, String how) {
    return new SnapshotException(
        "The snapshot %s is damaged: its file %s %s."
            .formatted(folder, piece.fileOf(folder).getFileName(), how));
  }
}
