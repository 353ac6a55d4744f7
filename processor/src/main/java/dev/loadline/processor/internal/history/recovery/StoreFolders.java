package dev.loadline.processor.internal.history.recovery;

import dev.loadline.processor.internal.history.snapshot.StoredSnapshot;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.storage.DurableFiles;
import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.rocks.StoreImport;
import dev.loadline.store.internal.rocks.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.UUID;

/**
 * The folder of a node's stores: {@code segment-N} for each segment's store, {@code
 * segment-N.damaged} for the last one that was set aside, and {@code temporary} for those that no
 * start needs.
 */
record StoreFolders(Path root, Stores stores, Duration idRetention) {

  Path of(int segment) {
    return root.resolve("segment-" + segment);
  }

  Path damaged(int segment) {
    return root.resolve("segment-" + segment + ".damaged");
  }

  Path temporaries() {
    return root.resolve("temporary");
  }

  Path newTemporary() {
    return temporaries().resolve(UUID.randomUUID().toString());
  }

  SegmentStore open(Path folder) {
    return new SegmentStore(stores.open(folder), idRetention);
  }

  /** Makes a closed store of the snapshot in a temporary folder, or throws and leaves nothing. */
  Path unpack(StoredSnapshot snapshot) {
    Path folder = newTemporary();
    try (StoreImport store = new StoreImport(stores, folder)) {
      snapshot.read(store::add);
      store.finish();
    } catch (RuntimeException | Error e) {
      delete(folder);
      throw e;
    }
    return folder;
  }

  /** Renames first, so that a kill leaves no half of a store under a segment's name. */
  void discard(Path folder) {
    if (Files.exists(folder)) {
      Path doomed = newTemporary();
      move(folder, doomed);
      delete(doomed);
    }
  }

  void move(Path from, Path to) {
    try {
      Files.createDirectories(temporaries());
      Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new StoreException("Could not move the store in " + from + " to " + to + ": " + e, e);
    }
  }

  void delete(Path folder) {
    try {
      DurableFiles.delete(folder);
    } catch (IOException e) {
      throw new StoreException("Could not delete " + folder + ": " + e, e);
    }
  }
}
