package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.block.EntryFinder;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.Layer;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.rocks.RocksHandles.Family;
import dev.loadline.store.internal.view.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The store as it was after one write. Any thread may read it, until it is closed. */
public final class Snapshot implements View, AutoCloseable {

  private final RocksHandles database;
  private final SharedSnapshot moment;
  private final Stores shared;
  private final long opening;
  private final ReadWriteLock use = new ReentrantReadWriteLock();
  private volatile Runnable guard = () -> {};
  private boolean closed;
  private volatile @Nullable StoreException fault;

  /** Takes over one hold of the moment. */
  Snapshot(RocksHandles database, SharedSnapshot moment, Stores shared, long opening) {
    this.database = database;
    this.shared = shared;
    this.opening = opening;
    this.moment = moment;
  }

  /** Has the guard run before each read, which it stops by throwing. */
  public void guardWith(Runnable guard) {
    this.guard = guard;
  }

  public Optional<byte[]> note(byte[] key) {
    return Optional.ofNullable(get(Family.DEFAULT, Keys.note(key)));
  }

  /** In order, the first notes from one key up to, but not including, another. */
  public List<Note> notes(byte[] from, byte[] to, int limit) {
    return scan(Family.DEFAULT, Keys.note(from), Keys.note(to), limit).stream()
        .map(Snapshot::noteIn)
        .toList();
  }

  /** The last note in such a range. */
  public Optional<Note> lastNote(byte[] from, byte[] to) {
    return read(() ->
            database.last(moment.handle(), Family.DEFAULT, Keys.note(from), Keys.note(to)))
        .map(Snapshot::noteIn);
  }

  private static Note noteIn(RocksHandles.Pair pair) {
    return new Note(Arrays.copyOfRange(pair.key(), 1, pair.key().length), pair.value());
  }

  @Override
  public List<Partition> partitions(int table) {
    List<Partition> partitions = new ArrayList<>();
    byte[] from = Keys.partition(Partition.firstOf(table));
    byte[] to = Keys.partition(Partition.firstOf(table + 1));
    for (RocksHandles.Pair pair : scan(Family.DEFAULT, from, to, Integer.MAX_VALUE)) {
      Partition partition = Keys.partitionIn(pair.key());
      moment.remember(partition, Optional.of(Generation.decode(pair.value())));
      partitions.add(partition);
    }
    return partitions;
  }

  @Override
  public Layers layers(Partition partition) {
    return generation(partition).map(this::layers).orElse(Layers.NONE);
  }

  private Layers layers(Generation generation) {
    BlockCache.Source source = new BlockCache.Source(opening, generation.number());
    Layer blocks = new StoredBlocks(this, generation, shared.blockCache, source);
    long writes = generation.deltaWrites();
    if (writes == 0) {
      return new Layers(List.of(blocks));
    }
    EntryFinder cached = shared.deltaCache.finder(source, writes);
    return new Layers(List.of(blocks, new StoredDeltas(this, generation.number(), writes, cached)));
  }

  Optional<Generation> generation(Partition partition) {
    return read(() -> moment.generation(partition));
  }

  byte @Nullable [] get(Family family, byte[] key) {
    return this.<byte @Nullable []>read(() -> moment.get(family, key));
  }

  List<RocksHandles.Pair> scan(Family family, byte[] from, byte[] to, int limit) {
    return read(() -> database.scan(moment.handle(), family, from, to, limit));
  }

  /** Throws a fault that a read met, in case the code that made the read swallowed it. */
  public void requireSound() {
    StoreException met = fault;
    if (met != null) {
      throw met;
    }
  }

  /** Reads go on side by side, and closing waits for them. */
  <T extends @Nullable Object> T read(Supplier<T> read) {
    use.readLock().lock();
    try {
      if (closed) {
        throw new IllegalStateException("This read has been closed, and its queries with it.");
      }
      guard.run();
      database.requireOpen();
      return read.get();
    } catch (StoreException e) {
      throw noteFault(e);
    } finally {
      use.readLock().unlock();
    }
  }

  StoreException noteFault(StoreException met) {
    fault = met;
    return met;
  }

  @Override
  public void close() {
    use.writeLock().lock();
    try {
      if (!closed) {
        closed = true;
        moment.release();
      }
    } finally {
      use.writeLock().unlock();
    }
  }
}
