package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.codec.Entry;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A layer of packed blocks in a {@link Scratch}: rows on their way to the journal and the store.
 */
public final class Run extends BlockLayer {

  private final byte[][] lastKeys;
  private final List<Slot> slots;
  private final long entries;
  private final long deletions;
  private final long packedBytes;

  private Run(List<Slot> slots) {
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
  public static Run joined(List<Run> parts) {
    return new Run(parts.stream().flatMap(part -> part.slots.stream()).toList());
  }

  /** Packs entries that come in key order. */
  public static Run of(Entries entries, int schemaVersion, Scratch scratch) {
    Builder run = new Builder(scratch);
    BlockWriter writer = new BlockWriter(schemaVersion, run);
    entries.forEach(writer::add);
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
    return within(KeyRange.ALL);
  }

  /** Unlike {@link #from}, this also holds for a run in which keys repeat. */
  public Entries within(KeyRange range) {
    byte[] to = range.to();
    int first = slotIndex(range.from());
    int last = to == null ? slots.size() : slotIndex(to);
    return Entries.concat(
        IntStream.range(first, Math.min(last + 1, slots.size()))
            .<Supplier<Entries>>mapToObj(
                index ->
                    () -> {
                      Block block = Block.unpack(slots.get(index).packed.get());
                      return block.entries(
                          index == first ? block.indexOf(range.from()) : 0,
                          index == last && to != null ? block.indexOf(to) : block.size());
                    })
            .iterator());
  }

  /** The last key of each block. */
  public List<byte[]> lastKeys() {
    return List.of(lastKeys);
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
  protected @Nullable Block blockFor(byte[] key) {
    Slot slot = slotFor(key);
    return slot == null ? null : Block.unpack(slot.packed.get());
  }

  @Override
  public @Nullable Entry find(byte[] key) {
    Slot slot = slotFor(key);
    return slot == null ? null : slot.cached().find(key);
  }

  private @Nullable Slot slotFor(byte[] key) {
    int index = slotIndex(key);
    return index < slots.size() ? slots.get(index) : null;
  }

  /** The first block whose last key is not before this one. */
  private int slotIndex(byte[] key) {
    return Search.firstOf(lastKeys.length, i -> Arrays.compareUnsigned(lastKeys[i], key) >= 0);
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

    Block cached() {
      SoftReference<Block> reference = unpacked;
      Block block = reference == null ? null : reference.get();
      if (block == null) {
        block = Block.unpack(packed.get());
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

    public Run build() {
      return new Run(slots);
    }
  }
}
