package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.rocks.RocksHandles.Family;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.Overlay;
import dev.loadline.store.internal.view.View;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocksdb.WriteBatch;

/**
 * One segment's tables on disk. Any thread may take a snapshot. There is one write at a time, from
 * {@link #stage} to its commit.
 */
public final class Store implements AutoCloseable {

  private final Stores shared;
  private final RocksHandles database;
  private final Path scratchFolder;
  private final long opening;
  private final Reclaimer reclaimer;
  private final AtomicLong commits = new AtomicLong();
  private final AtomicLong scratchFiles = new AtomicLong();
  private final AtomicLong nextGeneration = new AtomicLong();

  /** Held from the first read after a commit until the next commit. */
  private @Nullable SharedSnapshot current;

  private Store(Stores shared, RocksHandles database, Path scratchFolder) {
    this.shared = shared;
    this.database = database;
    this.scratchFolder = scratchFolder;
    opening = shared.blockCache.newOpening();
    reclaimer = new Reclaimer(database, shared.background);
  }

  static Store open(Path folder, Stores shared) {
    Path scratchFolder = folder.resolve("scratch");
    try {
      Files.createDirectories(scratchFolder);
      Path files = folder.resolve("db");
      if (shared.areMany && Files.notExists(files)) {
        // RocksDB holds the folder open once more for each column family that it has just created.
        new RocksHandles(files, shared).close();
      }
      Store store = new Store(shared, new RocksHandles(files, shared), scratchFolder);
      try {
        store.checkFormat(folder);
        store.collectOrphans();
        return store;
      } catch (IOException | RuntimeException e) {
        store.close();
        throw e;
      }
    } catch (IOException e) {
      throw new StoreException("Could not open the store in " + folder + ": " + e, e);
    }
  }

  public synchronized Snapshot snapshot() {
    database.requireOpen();
    if (current == null) {
      current = new SharedSnapshot(database);
    }
    return new Snapshot(database, current.hold(), shared, opening);
  }

  /** Throws once it can serve no read: it is closed, or any thread has met damage in its files. */
  public void requireSound() {
    database.requireOpen();
  }

  /** Room for the rows of changes that are being made or read. */
  public Scratch scratch() {
    return new Scratch(scratchFile(), shared.blockMemory, shared.sortMemory);
  }

  /** Does the slow part of writing these changes, in order, and shows nothing of them yet. */
  public StagedWrite stage(Catalog catalog, List<Change> changes) {
    try (Scratch scratch = scratch()) {
      Overlay all = new Overlay(View.EMPTY, catalog, scratch);
      changes.forEach(all::apply);
      return stage(all);
    }
  }

  /** The same for an overlay's changes. Its base is not read. */
  public StagedWrite stage(Overlay changes) {
    StagedWrite write = new StagedWrite(this, changes.catalog());
    try (Snapshot before = snapshot();
        NewBlocks blocks = new NewBlocks(database, scratchFile(), limits().batchBlockBytes())) {
      write.stageRows(before, changes.over(before), blocks);
      return write;
    } catch (RuntimeException | Error e) {
      write.close();
      throw e;
    }
  }

  /** Waits for native reads under way. Snapshots that are still open throw from then on. */
  @Override
  public void close() {
    database.close();
    endMoment();
    shared.deltaCache.dropOpening(opening);
  }

  RocksHandles database() {
    return database;
  }

  StoreLimits limits() {
    return shared.limits;
  }

  long newGeneration() {
    return nextGeneration.getAndIncrement();
  }

  /** See {@link DeltaCache#add}. */
  void cacheDeltas(Generation before, List<Entry> deltas) {
    shared.deltaCache.add(sourceOf(before), before.deltaWrites(), deltas);
  }

  /** How many writes were committed since the store was opened. */
  long commits() {
    return commits.get();
  }

  /** No moment may begin in between: the reclaimer would wait for it until the next commit. */
  synchronized void committed(List<Generation> retired) {
    commits.incrementAndGet();
    endMoment();
    reclaimer.retired(retired);
    for (Generation old : retired) {
      shared.blockCache.drop(sourceOf(old));
      shared.deltaCache.drop(sourceOf(old));
    }
  }

  private BlockCache.Source sourceOf(Generation generation) {
    return new BlockCache.Source(opening, generation.number());
  }

  private synchronized void endMoment() {
    if (current != null) {
      current.release();
      current = null;
    }
  }

  /** Named for the opening too, since a scratch may outlive the store that it came from. */
  private Path scratchFile() {
    return scratchFolder.resolve(opening + "-" + scratchFiles.incrementAndGet());
  }

  private void checkFormat(Path folder) {
    byte[] stored = database.get(Family.DEFAULT, Keys.format());
    // An older Loadline must not open the store once it may hold blocks of this format.
    if (stored == null || ByteBuffer.wrap(stored).getInt() == 1) {
      database.run(db -> db.put(Keys.format(), ByteBuffer.allocate(4).putInt(Keys.FORMAT).array()));
    } else if (ByteBuffer.wrap(stored).getInt() != Keys.FORMAT) {
      throw new StoreException(
          "The store in %s has format %s, but this Loadline reads format %s. Run the newer Loadline that wrote it."
              .formatted(folder, ByteBuffer.wrap(stored).getInt(), Keys.FORMAT));
    }
  }

  /** Removes what a write staged and never committed, and numbers new generations past it. */
  private void collectOrphans() throws IOException {
    try (DirectoryStream<Path> leftovers = Files.newDirectoryStream(scratchFolder)) {
      for (Path file : leftovers) {
        Files.delete(file);
      }
    }
    byte[] counter = database.get(Family.DEFAULT, Keys.nextGeneration());
    nextGeneration.set(counter == null ? 0 : Keys.generationIn(counter));
    Set<Long> live = liveGenerations();
    List<Long> orphans = new ArrayList<>();
    for (long number = firstStoredFrom(0); number >= 0; number = firstStoredFrom(number + 1)) {
      if (!live.contains(number)) {
        orphans.add(number);
        nextGeneration.accumulateAndGet(number + 1, Math::max);
      }
    }
    try (WriteBatch batch = new WriteBatch()) {
      database.run(
          db -> {
            for (GenerationRange range : GenerationRange.covering(orphans)) {
              batch.deleteRange(database.handle(Family.BLOCKS), range.from(), range.to());
            }
            batch.put(Keys.nextGeneration(), Keys.generation(nextGeneration.get()));
          });
      database.write(batch);
    }
    reclaimer.reclaim(orphans);
  }

  private Set<Long> liveGenerations() {
    byte[] from = Keys.partition(Partition.firstOf(0));
    byte[] to = Keys.partition(Partition.firstOf(Integer.MAX_VALUE));
    return database.scan(null, Family.DEFAULT, from, to, Integer.MAX_VALUE).stream()
        .map(pair -> Generation.decode(pair.value()).number())
        .collect(Collectors.toSet());
  }

  /** The lowest generation from this one on that has blocks, or -1. */
  long firstStoredFrom(long generation) {
    List<RocksHandles.Pair> found =
        database.scan(
            null, Family.BLOCKS, Keys.generation(generation), Keys.generation(Long.MAX_VALUE), 1);
    return found.isEmpty() ? -1 : Keys.generationIn(found.getFirst().key());
  }
}
