package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.block.Block;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.BlockWriter;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.value.BinarySearch;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A layer of packed blocks in a {@link Scratch}: rows on their way to the journal and the store.
 * Its cursors also hold for a run in which keys repeat.
 */
public final class SortedRun extends BlockLayer {

  private final byte[][] lastKeys;
  private final List<Slot> slots;
  private final long entries;
  private final long deletions;
  private final long packedBytes;

  private SortedRun(List<Slot> slots) {
    this.slots = List.copyOf(slots);
    lastKeys = new byte[slots.size()][];
    long allEntries = 0;
    long allDeletions = 0;
    long allBytes = 0;
    for (int i = 0; i < lastKeys.length; i++) {
      Slot slot = slots.get(i);
      lastKeys[i] = slot.lastKey;
      allEntries += slot.header.entries();
      allDeletions += slot.header.deletions();
      allBytes += slot.packedBytes;
    }
    entries = allEntries;
    deletions = allDeletions;
    packedBytes = allBytes;
  }

  /** One run of several, each of which has later keys than the one before. */
  public static SortedRun joined(List<SortedRun> parts) {
    return new SortedRun(parts.stream().flatMap(part -> part.slots.stream()).toList());
  }

  /** Packs entries that come in key order. */
  public static SortedRun of(Entries entries, TableLayout table, Scratch scratch) {
    Builder run = new Builder(scratch);
    BlockWriter writer = new BlockWriter(BlockSchema.of(table), run);
    entries.forEach(writer::add);
    writer.flush();
    return run.build();
  }

  /** Packs the rows, and leaves out the deletions. A whole block among them is taken as it is. */
  public static SortedRun ofRows(SortedBatches rows, BlockSchema schema, Scratch scratch) {
    Builder run = new Builder(scratch);
    BlockWriter writer = new BlockWriter(schema, run);
    for (SortedBatches.Keyed next = rows.next(); next != null; next = rows.next()) {
      Supplier<byte[]> packed = next.packed();
      if (packed != null && next.rows().deleted() == null) {
        writer.flush();
        run.accept(next.lastKey(), packed.get());
        continue;
      }
      Batch kept = next.rows().withoutDeletions();
      if (kept.size() > 0) {
        writer.add(kept);
      }
    }
    writer.flush();
    return run.build();
  }

  public long rows() {
    return entries - deletions;
  }

  public long deletions() {
    return deletions;
  }

  public long entries() {
    return entries;
  }

  public long packedBytes() {
    return packedBytes;
  }

  public int blocks() {
    return slots.size();
  }

  public Entries all() {
    return from(Layers.START);
  }

  @Override
  public byte @Nullable [] lastKeyAtRow(long rows) {
    long passed = 0;
    for (Slot slot : slots) {
      passed += slot.header.entries();
      if (passed >= rows) {
        return slot.lastKey;
      }
    }
    return null;
  }

  /** The last key of each block. */
  public List<byte[]> lastKeys() {
    return List.of(lastKeys);
  }

  /**
   * The same rows, with what {@code edit} gives for some columns outside the key, by id. It sees a
   * block's rows at a time. If it fails, that is on the first block on which it can.
   */
  public SortedRun withColumns(
      BlockSchema schema,
      Scratch scratch,
      WorkerPool workerPool,
      Function<Batch, Map<Integer, Vector>> edit) {
    AtomicInteger firstFailed = new AtomicInteger(slots.size());
    return joined(
        workerPool.map(
            IntStream.range(0, slots.size()).boxed().toList(),
            i -> {
              Builder run = new Builder(scratch);
              try {
                if (i < firstFailed.get()) {
                  BlockWriter.repack(lastKeys[i], slots.get(i).packed.get(), schema, edit, run);
                }
              } catch (RuntimeException | Error failure) {
                firstFailed.accumulateAndGet(i, Math::min);
                throw failure;
              }
              return run.build();
            }));
  }

  /** The same rows, which outlast this one's scratch. */
  public SortedRun copyInto(Scratch scratch) {
    Builder copy = new Builder(scratch);
    copyBlocksTo(copy);
    return copy.build();
  }

  public void copyBlocksTo(BlockWriter.Sink sink) {
    for (int i = 0; i < lastKeys.length; i++) {
      sink.accept(lastKeys[i], slots.get(i).packed.get());
    }
  }

  @Override
  public OptionalLong knownRows() {
    return OptionalLong.of(rows());
  }

  @Override
  protected Blocks blocksOf(KeyRange range) {
    int first = slotIndex(range.from());
    Iterator<Slot> rest = slots.listIterator(first);
    // A range within one block is a look-up, and others are likely to follow.
    boolean looksUp = range.to() != null && slotIndex(range.to()) == first;
    return () -> {
      Slot slot = rest.hasNext() ? rest.next() : null;
      return slot == null ? null : new Found(slot.lastKey, looksUp ? slot.cached() : slot.open());
    };
  }

  @Override
  protected @Nullable Block blockFor(byte[] key) {
    int index = slotIndex(key);
    return index < slots.size() ? slots.get(index).cached() : null;
  }

  @Override
  protected byte[] packed(byte[] lastKey) {
    return slots.get(slotIndex(lastKey)).packed.get();
  }

  /** The first block whose last key is not before this one. */
  private int slotIndex(byte[] key) {
    return BinarySearch.firstOf(
        lastKeys.length, i -> Arrays.compareUnsigned(lastKeys[i], key) >= 0);
  }

  private static final class Slot {

    private final byte[] lastKey;
    private final Block.Header header;
    private final int packedBytes;
    private final Supplier<byte[]> packed;
    private volatile @Nullable SoftReference<Block> unpacked;

    Slot(byte[] lastKey, byte[] block, Scratch scratch) {
      this.lastKey = lastKey;
      header = Block.Header.of(block);
      packedBytes = block.length;
      packed = scratch.keep(block);
    }

    Block open() {
      return Block.open(packed.get());
    }

    Block cached() {
      SoftReference<Block> reference = unpacked;
      Block block = reference == null ? null : reference.get();
      if (block == null) {
        block = open();
        unpacked = new SoftReference<>(block);
      }
      return block;
    }
  }

  /** Collects packed blocks. */
  public static final class Builder implements BlockWriter.Sink {

    private final Scratch scratch;
    private final List<Slot> slots = new ArrayList<>();

    public Builder(Scratch scratch) {
      this.scratch = scratch;
    }

    @Override
    public void accept(byte[] lastKey, byte[] packed) {
      slots.add(new Slot(lastKey, packed, scratch));
    }

    public SortedRun build() {
      return new SortedRun(slots);
    }
  }
}
