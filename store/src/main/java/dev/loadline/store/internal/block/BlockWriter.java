package dev.loadline.store.internal.block;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.codec.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Cuts rows, which come in key order, into packed blocks. Give it entries or batches, not both. */
public final class BlockWriter {

  /** Takes packed blocks in key order. */
  @FunctionalInterface
  public interface Sink {
    void accept(byte[] lastKey, byte[] packed);
  }

  /** Of a block's rows in memory. A look-up fetches a whole block, so it should not be more. */
  public static final int TARGET_BYTES = 512 * 1024;

  /** Up to so many rows are packed by row. */
  public static final int FEW_ROWS = 64;

  private final BlockSchema schema;
  private final Sink sink;
  private final List<Entry> entries = new ArrayList<>();
  private final List<Batch> batches = new ArrayList<>();
  private int rows;
  private long bytes;

  public BlockWriter(BlockSchema schema, Sink sink) {
    this.schema = schema;
    this.sink = sink;
  }

  /** How many rows of this size make a block. */
  public static int rowsInABlock(long bytesARow) {
    return Math.clamp(TARGET_BYTES / bytesARow, 1, ColumnBlock.MOST_ROWS);
  }

  /** Packs one block of no more rows than {@link #rowsInABlock} can give. */
  public static void pack(Batch rows, BlockSchema schema, Sink sink) {
    if (rows.size() > FEW_ROWS) {
      packByColumn(rows, schema, sink);
      return;
    }
    ByteSink cells = new ByteSink(16 * rows.size() * rows.width());
    Entry[] entries = new Entry[rows.size()];
    Arrays.setAll(entries, row -> RowCodec.toEntry(rows, row, schema.keySize(), cells));
    packByRow(Arrays.asList(entries), schema, sink);
  }

  /** As {@link #pack}, however few the rows. */
  public static void packByColumn(Batch rows, BlockSchema schema, Sink sink) {
    sink.accept(
        RowCodec.key(rows, rows.size() - 1, schema.keySize()),
        new BlockBuilder(rows, schema).finish());
  }

  /**
   * Packs a block of this schema again, with what {@code edit} gives for some columns outside the
   * key, by id. The other columns' chunks are copied, unless the rows outgrow one block.
   */
  public static void repack(
      byte[] lastKey,
      byte[] packed,
      BlockSchema schema,
      Function<Batch, Map<Integer, Vector>> edit,
      Sink sink) {
    Block block = Block.open(packed);
    Batch rows = block.batch(schema, 0, block.size());
    Map<Integer, Vector> columns = edit.apply(rows);
    long newBytes = 0;
    for (Vector column : columns.values()) {
      newBytes += column.spannedBytes();
    }
    if (block instanceof ColumnBlock byColumn && newBytes <= TARGET_BYTES) {
      sink.accept(lastKey, byColumn.packWith(columns));
      return;
    }
    BlockWriter writer = new BlockWriter(schema, sink);
    writer.add(
        new Batch(
            rows.size(),
            rows.width(),
            id -> Objects.requireNonNullElseGet(columns.get(id), () -> rows.column(id)),
            rows.deleted()));
    writer.flush();
  }

  public void add(Entry entry) {
    // A row that is held must not keep all those around it in memory.
    entries.add(
        entries.size() < FEW_ROWS || entry.bytes().length < 2 * entry.size()
            ? entry
            : entry.detached());
    bytes += entry.size() + (long) Long.BYTES * schema.types().size();
    if (++rows == ColumnBlock.MOST_ROWS || bytes >= TARGET_BYTES) {
      flush();
    }
  }

  public void add(Batch batch) {
    Batch all = batch.detached();
    long bytesARow = all.rowBytes() / all.size();
    for (int from = 0; from < all.size(); ) {
      long room =
          Math.min(ColumnBlock.MOST_ROWS - rows, Math.ceilDiv(TARGET_BYTES - bytes, bytesARow));
      int count = (int) Math.min(all.size() - from, room);
      batches.add(all.slice(from, from + count));
      from += count;
      rows += count;
      bytes += count * bytesARow;
      if (count == room) {
        flush();
      }
    }
  }

  /** Ends the block that is being filled, if there is one. */
  public void flush() {
    if (!batches.isEmpty()) {
      pack(BatchList.joined(batches), schema, sink);
    } else if (rows > FEW_ROWS) {
      pack(RowCodec.toBatch(entries, schema), schema, sink);
    } else if (rows > 0) {
      packByRow(entries, schema, sink);
    }
    entries.clear();
    batches.clear();
    rows = 0;
    bytes = 0;
  }

  private static void packByRow(List<Entry> entries, BlockSchema schema, Sink sink) {
    sink.accept(entries.getLast().key(), RowBlock.pack(entries, schema.version()));
  }
}
