package dev.loadline.processor.internal.history.recovery;

import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.snapshot.SnapshotRepository;
import dev.loadline.processor.internal.history.snapshot.StoredSnapshot;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.port.Journal;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.rocks.DamageMark;
import dev.loadline.store.internal.rocks.StoreLimits;
import dev.loadline.store.internal.rocks.StoreSizes;
import dev.loadline.store.internal.rocks.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens a node's stores. Thread-safe, as long as one thread at a time opens each segment's. */
public final class SegmentStores implements AutoCloseable {

  private static final Logger LOG = LoggerFactory.getLogger(SegmentStores.class);

  private final Definition dataset;
  private final Journal journal;
  private final StoreFolders folders;
  private final List<HistoryLeases> holds;
  private final Map<Integer, SegmentStore> newest = new HashMap<>();
  private final AtomicLong spillFiles = new AtomicLong();
  private boolean closed;

  /** Removes the temporary stores that a kill has left. */
  public SegmentStores(
      Definition dataset, Journal journal, Path dataDir, StoreLimits limits, Executor background) {
    this.dataset = dataset;
    this.journal = journal;
    holds = Stream.generate(HistoryLeases::new).limit(dataset.segments()).toList();
    Stores stores = new Stores(nativeFolder(dataDir), limits, dataset.segments(), background);
    folders = new StoreFolders(dataDir.resolve("store"), stores, dataset.idRetention());
    try {
      folders.delete(folders.temporaries());
    } catch (StoreException e) {
      LOG.warn("{}", e.getMessage());
    }
  }

  /** Where a node unpacks native libraries. */
  public static Path nativeFolder(Path dataDir) {
    return dataDir.resolve("native");
  }

  public StoreSizes figures() {
    return folders.stores().figures();
  }

  /**
   * A new name for a query's spill file, in a folder that may be missing and that each start
   * deletes.
   */
  public Path newSpillFile() {
    return folders.temporaries().resolve("query-" + spillFiles.incrementAndGet());
  }

  /** The same in a folder that is there. */
  public Path newScratchFile() {
    try {
      Files.createDirectories(folders.temporaries());
    } catch (IOException e) {
      throw new StoreException("Could not create " + folders.temporaries() + ": " + e, e);
    }
    return newSpillFile();
  }

  public Path folderOf(int segment) {
    return folders.of(segment);
  }

  /** Looks at the store as it lies on disk, if there is one that opens. It must not be in use. */
  public void inspect(int segment, Consumer<SegmentStore> look) {
    if (Files.isDirectory(folderOf(segment))) {
      try (SegmentStore store = folders.open(folderOf(segment))) {
        look.accept(store);
      } catch (StoreException e) {
        // The segment's claim meets the same fault, and mends it or shows it in health.
      }
    }
  }

  /** Whether the store has all of the journal. */
  public boolean isCurrent(SegmentStore store, int segment) {
    if (store.place().offset() < journal.oldest(segment)) {
      return false;
    }
    try (JournalTail rest = journal.follow(segment, store.place().offset())) {
      return !rest.hasNext();
    }
  }

  /**
   * Opens the segment's store anew, since RocksDB stays failed after a full disk, and closes the
   * one that it gave out before. A store that is empty, damaged or behind the trimmed journal is
   * first replaced by the newest sound snapshot, or by nothing if the journal is whole.
   */
  public SegmentStore open(int segment) {
    closeNewest(segment);
    Optional<SegmentStore> found = openUnlessDamaged(segment);
    try {
      if (found.isPresent() && canGoOn(found.get(), segment)) {
        return found.get();
      }
    } catch (RuntimeException e) {
      closeNewest(segment);
      throw e;
    }
    closeNewest(segment);
    return replace(segment);
  }

  /**
   * Deletes the segment's store if the journal has been trimmed past it, since {@link #open} would
   * only replace it. The store must not be in use.
   */
  public void discardIfOvertaken(int segment) {
    if (!Files.isDirectory(folderOf(segment)) || journal.oldest(segment) == 0) {
      return;
    }
    closeNewest(segment);
    boolean overtaken;
    try (SegmentStore store = openAsItIs(segment)) {
      overtaken = !canGoOn(store, segment);
    }
    if (overtaken) {
      folders.discard(folderOf(segment));
      LOG.info("Segment {}'s old store is deleted, since the journal has left it behind.", segment);
    }
  }

  /** A snapshot of any dataset as a store, which cannot follow this one's journal. */
  public TemporaryStore unpack(StoredSnapshot snapshot) {
    return new TemporaryStore(folders, folders.unpack(snapshot), journal, 0);
  }

  /** Close it soon, since it holds off retention. */
  public RetainedHistory past(int segment) {
    return new RetainedHistory(folders, journal, segment, repository(segment), holds.get(segment));
  }

  /** Runs the removal unless somebody has the segment's past open, and says whether it did. */
  public boolean unlessPastIsHeld(int segment, Runnable removal) {
    return holds.get(segment).runIfFree(removal);
  }

  /** Deletes the segment's journal before the offset, and lets its store forget old outcomes. */
  public void trim(int segment, long beforeOffset) {
    journal.trim(segment, beforeOffset);
    synchronized (this) {
      Optional.ofNullable(newest.get(segment))
          .ifPresent(store -> store.journalStartsAt(beforeOffset));
    }
  }

  /** Empty if the dataset takes no snapshots. */
  public Optional<SnapshotRepository> repository(int segment) {
    return Optional.ofNullable(dataset.snapshots())
        .map(
            policy ->
                new SnapshotRepository(
                    policy.folder(), dataset.name(), journal.identity(), segment));
  }

  /** A store that is still in use can commit nothing from then on. */
  @Override
  public synchronized void close() {
    closed = true;
    newest.values().forEach(SegmentStore::close);
    folders.stores().close();
  }

  private Optional<SegmentStore> openUnlessDamaged(int segment) {
    try {
      return damageOf(segment).isPresent() ? Optional.empty() : Optional.of(openAsItIs(segment));
    } catch (StoreException e) {
      if (damageOf(segment).isEmpty()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Another journal's store is left as it is, to be refused by whoever folds into it. */
  private boolean canGoOn(SegmentStore store, int segment) {
    Optional<FoldPosition> folded = store.folded();
    if (folded.isEmpty()) {
      return dataset.snapshots() == null && journal.oldest(segment) == 0;
    }
    if (!folded.get().journal().equals(journal.identity())) {
      return true;
    }
    long start = journal.oldest(segment);
    store.journalStartsAt(start);
    return store.place().offset() >= start;
  }

  private SegmentStore replace(int segment) {
    Optional<String> damage = damageOf(segment);
    damage.ifPresent(what -> LOG.warn("Segment {}'s store is damaged: {}", segment, what));
    Optional<Path> unpacked;
    try (RetainedHistory past = past(segment)) {
      unpacked = past.unpackNewest();
    }
    if (damage.isPresent()) {
      folders.discard(folders.damaged(segment));
      folders.move(folderOf(segment), folders.damaged(segment));
      LOG.warn("It is built again. The damaged one is kept in {}.", folders.damaged(segment));
    }
    if (unpacked.isEmpty()) {
      return openAsItIs(segment);
    }
    folders.discard(folderOf(segment));
    folders.move(unpacked.get(), folderOf(segment));
    SegmentStore store = openAsItIs(segment);
    store.journalStartsAt(journal.oldest(segment));
    LOG.info(
        "Segment {} starts from its snapshot at token {}.",
        segment,
        store.folded().orElseThrow().token());
    return store;
  }

  private Optional<String> damageOf(int segment) {
    return DamageMark.in(folderOf(segment));
  }

  private synchronized SegmentStore openAsItIs(int segment) {
    if (closed) {
      throw new IllegalStateException("The loader has been closed.");
    }
    SegmentStore store = folders.open(folderOf(segment));
    newest.put(segment, store);
    return store;
  }

  private synchronized void closeNewest(int segment) {
    Optional.ofNullable(newest.remove(segment)).ifPresent(SegmentStore::close);
  }
}
