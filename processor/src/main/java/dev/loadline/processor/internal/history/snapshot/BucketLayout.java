package dev.loadline.processor.internal.history.snapshot;

import dev.loadline.processor.internal.storage.RequestQueue;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.processor.internal.storage.StorageException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * A snapshot is its manifest, which is written last and deleted first.
 *
 * <pre>
 * 000000000042-1/manifest
 * 000000000057-1.draft-[upload]    empty, and there while that snapshot is written
 * pieces/[checksum].[upload]       shared by the manifests that list it
 * </pre>
 *
 * <p>A piece that no manifest lists is deleted, and three rules keep that safe beside another
 * node's upload, however long either stands still:
 *
 * <ul>
 *   <li>Nothing is chosen for deletion while there is a draft.
 *   <li>A draft shares only pieces of the newest snapshot, and gives all others new names. So a
 *       late deletion hits nothing that has come into use again.
 *   <li>A draft is given up by others only once a later snapshot is whole, so it never turns out
 *       the newest.
 * </ul>
 */
final class BucketLayout implements SnapshotLayout {
  private final Path folder;
  private final Storage storage;

  BucketLayout(Path folder) {
    this.folder = folder;
    storage = Storage.of(folder);
  }

  @Override
  public void prepare() {
    // The bucket's policy says who may read.
  }

  @Override
  public Draft begin(SnapshotName name, Supplier<List<StoredSnapshot>> earlier) throws IOException {
    deleteUnlistedPieces();
    Upload upload = new Upload(name);
    storage.put(upload.mark, new byte[0]);
    earlier.get().stream()
        .limit(1)
        .flatMap(newest -> newest.manifest().pieces().stream())
        .filter(piece -> piece.upload() != null)
        .forEach(piece -> upload.shared.put(piece.checksum(), piece));
    return upload;
  }

  @Override
  public void remove(SnapshotName name) throws IOException {
    storage.delete(name.in(folder).resolve(SnapshotManifest.FILE));
    // One that was copied here from a disk has its pieces with it.
    storage.deleteFolder(name.in(folder));
    deleteUnlistedPieces();
  }

  private void deleteUnlistedPieces() throws IOException {
    List<Storage.Entry> pieces = Storage.entriesOf(folder.resolve(SnapshotPiece.SHARED), "");
    List<SnapshotName> names = SnapshotName.allIn(folder);
    Set<Path> listed = new HashSet<>();
    long newest = -1;
    for (SnapshotName name : SnapshotName.wholeAmong(names)) {
      Path snapshot = name.in(folder);
      try {
        SnapshotManifest.of(snapshot).pieces().forEach(piece -> listed.add(piece.fileOf(snapshot)));
        newest = name.offset();
      } catch (NoSuchFileException | IllegalArgumentException goneOrDamaged) {
        // It has no use for pieces.
      } catch (SnapshotManifest.NewerFormatException mayListAny) {
        return;
      }
    }
    for (SnapshotName name : names) {
      if (name.state() == SnapshotName.State.DRAFT && name.offset() < newest) {
        storage.delete(name.in(folder));
      }
    }
    if (!SnapshotName.allIn(folder).equals(SnapshotName.wholeAmong(names))) {
      return;
    }
    try (RequestQueue<Path> deletions = new RequestQueue<>(folder, gone -> {})) {
      for (Storage.Entry piece : pieces) {
        if (SnapshotPiece.isShared(piece.path()) && !listed.contains(piece.path())) {
          deletions.add(
              () -> {
                storage.delete(piece.path());
                return piece.path();
              });
        }
      }
      deletions.finish();
    }
  }

  private final class Upload implements Draft {
    private final UUID id = UUID.randomUUID();
    private final Map<String, SnapshotPiece> shared = new HashMap<>();
    private final Path snapshot;
    private final Path mark;

    /** Whether a manifest that seemed to fail may yet arrive, and so still needs its pieces. */
    private boolean undecided;

    Upload(SnapshotName name) {
      snapshot = name.in(folder);
      mark = name.as(SnapshotName.State.DRAFT, id).in(folder);
    }

    @Override
    public Placed add(SnapshotPiece piece, byte[] content) throws IOException {
      SnapshotPiece twin = shared.get(piece.checksum());
      if (twin != null && twin.holds(snapshot, content)) {
        return new Placed(twin, 0);
      }
      SnapshotPiece own = piece.sharedBy(id);
      storage.put(own.fileOf(snapshot), content);
      return new Placed(own, content.length);
    }

    @Override
    public void publish(SnapshotManifest manifest) throws IOException {
      Path file = snapshot.resolve(SnapshotManifest.FILE);
      if (Storage.exists(mark)) {
        undecided = true;
        storage.put(file, manifest.encode());
        undecided = false;
        if (Storage.exists(mark)) {
          return;
        }
        storage.delete(file);
      }
      throw new StorageException("another node has written a later one meanwhile");
    }

    @Override
    public void close() throws IOException {
      if (!undecided) {
        storage.delete(mark);
      }
    }
  }
}
