package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.block.Block;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.EntryFinder;
import dev.loadline.store.internal.block.RowCodec;
import dev.loadline.store.internal.codec.Entry;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A layer made of blocks that are found by their last keys. */
public abstract class BlockLayer implements Layer {

  private static final int FIRST_ENTRIES = 2;
  private static final int MOST_ENTRIES = 1024;

  /**
   * A block, with the key under which it is kept.
   *
   * @param followsACut whether it is known to begin within the range that was asked for, and to
   *     share no key with another block
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Found(byte[] lastKey, Block block, boolean followsACut) {
    public Found(byte[] lastKey, Block block) {
      this(lastKey, block, false);
    }

    /** Whether no later block can have a key before this one. */
    boolean reaches(byte[] end) {
      return Arrays.compareUnsigned(end, followsACut ? KeyRange.justAfter(lastKey) : lastKey) <= 0;
    }
  }

  /** A cursor over blocks. */
  @FunctionalInterface
  protected interface Blocks {
    @Nullable Found next();
  }

  /** From the first block whose last key is not before the range's first. */
  protected abstract Blocks blocksOf(KeyRange range);

  /** The last key of the block with which the entries come to so many, or null if they never do. */
  public abstract byte @Nullable [] lastKeyAtRow(long rows);

  /** Keeps the block open for the next look-up, unlike scans, which would flush a cache. */
  protected abstract @Nullable EntryFinder blockFor(byte[] key);

  /** The block with this last key, in one piece. */
  protected abstract byte[] packed(byte[] lastKey);

  /** Hears of damage that is met in a block, however long after the block was opened. */
  protected void noteDamage(StoreException damage) {}

  @Override
  public final @Nullable Entry find(byte[] key) {
    EntryFinder block = blockFor(key);
    return block == null ? null : this.<@Nullable Entry>decoded(() -> block.find(key));
  }

  @Override
  public final Entries from(byte[] key) {
    return within(new KeyRange(key, null));
  }

  /** It decodes few entries at first, since a reader may want no more. */
  @Override
  public final Entries within(KeyRange range) {
    Cursor cursor = new Cursor(range);
    return new Entries() {
      private int step = FIRST_ENTRIES;
      private Iterator<Entry> decoded = Collections.emptyIterator();

      @Override
      public @Nullable Entry next() {
        if (!decoded.hasNext()) {
          Found found = cursor.current();
          if (found == null) {
            return null;
          }
          int from = cursor.row;
          cursor.row = Math.min(from + step, cursor.end);
          decoded = decoded(() -> found.block.entries(from, cursor.row)).iterator();
          step = Math.min(4 * step, MOST_ENTRIES);
        }
        return decoded.next();
      }
    };
  }

  @Override
  public final SortedBatches batches(BlockSchema schema, KeyRange range) {
    Cursor cursor = new Cursor(range);
    return () -> {
      Found found = cursor.current();
      if (found == null) {
        return null;
      }
      Batch lazy = decoded(() -> found.block.batch(schema, cursor.row, cursor.end));
      Batch rows =
          new Batch(
              lazy.size(),
              lazy.width(),
              Batch.Selective.of(
                  id -> decoded(() -> lazy.column(id)),
                  (id, some, count) -> decoded(() -> lazy.column(id, some, count))),
              lazy.deleted(),
              lazy.statistics());
      cursor.row = cursor.end;
      return new SortedBatches.Keyed(
          rows,
          cursor.end == found.block.size()
              ? found.lastKey
              : RowCodec.key(rows, rows.size() - 1, schema.keySize()),
          rows.size() == found.block.size() ? () -> packed(found.lastKey) : null);
    };
  }

  private <T extends @Nullable Object> T decoded(Supplier<T> decoding) {
    try {
      return decoding.get();
    } catch (StoreException damage) {
      noteDamage(damage);
      throw damage;
    }
  }

  /** Goes through the blocks that reach into a range, and knows which of their rows are left. */
  private final class Cursor {

    private final Blocks blocks;
    private final byte @Nullable [] to;
    private byte[] from;
    private boolean isLast;
    private @Nullable Found found;
    private int row;
    private int end;

    Cursor(KeyRange range) {
      blocks = blocksOf(range);
      from = range.from();
      to = range.to();
    }

    /** The block with the next row, or null at the end. */
    @Nullable Found current() {
      if (row >= end && !isLast) {
        found = blocks.next();
        isLast = found == null || (to != null && found.reaches(to));
        if (found != null) {
          Block block = found.block;
          row = found.followsACut ? 0 : indexOf(block, from);
          end =
              to != null && Arrays.compareUnsigned(to, found.lastKey) <= 0
                  ? indexOf(block, to)
                  : block.size();
          from = Layers.START;
        }
      }
      return row < end ? found : null;
    }

    private int indexOf(Block block, byte[] key) {
      return decoded(() -> block.indexOf(key));
    }
  }
}
