package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.codec.Entry;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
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

  private Run(Builder builder) {
    lastKeys = builder.lastKeys.toArray(byte[][]::new);
    slots = List.copyOf(builder.slots);
    entries = builder.entries;
    deletions = builder.deletions;
    packedBytes = builder.packedBytes;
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

  /** Every entry. Unlike {@link #from}, this also holds for a run in which keys repeat. */
  public Entries all() {
    return Entries.concat(
        slots.stream()
            .<Supplier<Entries>>map(slot -> () -> Block.unpack(slot.packed.get()).entries())
            .iterator());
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
    int found = Arrays.binarySearch(lastKeys, key, Arrays::compareUnsigned);
    int index = found >= 0 ? found : -found - 1;
    return index < slots.size() ? slots.get(index) : null;
  }

  private static final class Slot {

    private final Supplier<byte[]> packed;
    private volatile @Nullable SoftReference<Block> unpacked;

    Slot(Supplier<byte[]> packed) {
      this.packed = packed;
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
    private final List<byte[]> lastKeys = new ArrayList<>();
    private final List<Slot> slots = new ArrayList<>();
    private long entries;
    private long deletions;
    private long packedBytes;

    public Builder(Scratch scratch) {
      this.scratch = scratch;
    }

    @Override
    public void accept(byte[] lastKey, byte[] packed) {
      Block.Header header = Block.Header.of(packed);
      lastKeys.add(lastKey);
      slots.add(new Slot(scratch.keep(packed)));
      entries += header.entries();
      deletions += header.deletions();
      packedBytes += packed.length;
    }

    public Run build() {
      return new Run(this);
    }
  }
}
