package dev.loadline.store.internal.block;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.ByteSink;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Packs one block. Its columns can be packed one at a time, so that a caller with many blocks can
 * finish one column of all before it starts on the next. For one thread at a time.
 */
public final class BlockBuilder {

  private final Batch rows;
  private final BlockSchema schema;
  private final List<byte[]> chunks = new ArrayList<>();
  private final ByteSink columns;

  /** The rows are no more than {@link BlockWriter#rowsInABlock} can give. */
  public BlockBuilder(Batch rows, BlockSchema schema) {
    this.rows = rows;
    this.schema = schema;
    columns = new ByteSink(ColumnBlock.COLUMN_BYTES * rows.width() + Long.BYTES);
  }

  /** Packs the next column from a vector that has its values, and which is not kept. */
  public void packColumn(Vector column, ChunkWriter writer) {
    PackedColumn packed = writer.pack(column, chunks.size() < schema.keySize());
    ColumnBlock.describe(packed, columns);
    chunks.add(packed.chunk());
  }

  /** A {@link ColumnBlock}, with the columns that were still to be packed. */
  public byte[] finish() {
    return finish(new ChunkWriter());
  }

  public byte[] finish(ChunkWriter writer) {
    while (chunks.size() < rows.width()) {
      packColumn(rows.columnOnce(chunks.size()), writer);
    }
    ByteSink directory = new ByteSink(columns.size() + 64);
    int deletions = rows.size() - rows.withoutDeletions().size();
    new Block.Header(schema.version(), rows.size(), deletions).write(ColumnBlock.CODEC, directory);
    directory.putLow(schema.keySize(), Short.BYTES);
    directory.putLow(rows.width(), Short.BYTES);
    directory.put(columns.array(), 0, columns.size());
    PackedLongs.writeFlags(directory, rows.deleted(), rows.size());
    directory.putLow(0, PackedLongs.PADDING);
    int length = directory.size();
    for (byte[] chunk : chunks) {
      length = Math.addExact(length, chunk.length);
    }
    ByteBuffer block = ByteBuffer.allocate(length).put(directory.array(), 0, directory.size());
    chunks.forEach(block::put);
    chunks.clear();
    return block.array();
  }
}
