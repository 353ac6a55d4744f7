package dev.loadline.processor.internal.history.snapshot;

import dev.loadline.processor.internal.storage.DurableFiles;
import dev.loadline.store.internal.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;

/** A snapshot is a folder that is renamed into place, and its shared pieces are hard links. */
record FolderLayout(Path folder) implements SnapshotLayout {
  @Override
  public void prepare() throws IOException {
    PrivateFiles.folder(Objects.requireNonNull(folder.getParent()));
    PrivateFiles.folder(folder);
  }

  @Override
  public Draft begin(SnapshotName name, Supplier<List<StoredSnapshot>> earlier) throws IOException {
    prepare();
    removeLeftovers(name.offset());
    List<Path> others = earlier.get().stream().map(StoredSnapshot::folder).toList();
    Path draft =
        Files.createDirectory(name.as(SnapshotName.State.DRAFT, UUID.randomUUID()).in(folder));
    return new Draft() {
      @Override
      public Placed add(SnapshotPiece piece, byte[] content) throws IOException {
        for (Path other : others) {
          if (piece.holds(other, content) && link(piece.fileOf(draft), piece.fileOf(other))) {
            return new Placed(piece, 0);
          }
        }
        DurableFiles.create(piece.fileOf(draft), content);
        return new Placed(piece, content.length);
      }

      @Override
      public void publish(SnapshotManifest manifest) throws IOException {
        DurableFiles.create(draft.resolve(SnapshotManifest.FILE), manifest.encode());
        DurableFiles.sync(draft);
        Files.move(draft, name.in(folder), StandardCopyOption.ATOMIC_MOVE);
        DurableFiles.sync(folder);
        DurableFiles.sync(folder.resolve(".."));
        DurableFiles.sync(folder.resolve("../.."));
      }

      @Override
      public void close() throws IOException {
        DurableFiles.delete(draft);
      }
    };
  }

  @Override
  public void remove(SnapshotName name) throws IOException {
    Path removed = name.as(SnapshotName.State.REMOVED, UUID.randomUUID()).in(folder);
    try {
      Files.move(name.in(folder), removed, StandardCopyOption.ATOMIC_MOVE);
    } catch (NoSuchFileException anotherNodeWasFirst) {
      return;
    }
    DurableFiles.delete(removed);
  }

  /** A draft of a later place is a later owner's. One that is removed can never be published. */
  private void removeLeftovers(long offset) throws IOException {
    for (SnapshotName name : SnapshotName.allIn(folder)) {
      if (name.state() == SnapshotName.State.DRAFT && name.offset() <= offset) {
        remove(name);
      } else if (name.state() == SnapshotName.State.REMOVED) {
        DurableFiles.delete(name.in(folder));
      }
    }
  }

  private static boolean link(Path name, Path existing) {
    try {
      Files.createLink(name, existing);
      return true;
    } catch (IOException | UnsupportedOperationException goneOrNoLinksHere) {
      return false;
    }
  }
}
