package dev.loadline.app.internal.export;

import dev.loadline.store.Column;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.xerial.snappy.Snappy;

/** Writes a row group at a time, with its columns side by side on the worker pool. */
record ParquetExport(List<Column> columns, WorkerPool workerPool) {

  private static final long GROUP_BYTES = 16 << 20;
  private static final ParquetProperties PROPERTIES =
      ParquetProperties.builder().withSizeStatisticsEnabled(false).build();

  void write(Batches rows, OutputStream out) throws IOException {
    List<Batch> group = nextGroup(rows);
    List<ParquetColumn> encoders = new ArrayList<>();
    for (Column column : columns) {
      encoders.add(new ParquetColumn(column, vectors(group, encoders.size())));
    }
    List<Type> fields = encoders.stream().map(ParquetColumn::field).toList();
    ParquetFileWriter file =
        new ParquetFileWriter(
            new Target(out),
            new MessageType("rows", fields),
            ParquetFileWriter.Mode.CREATE,
            GROUP_BYTES,
            0,
            null,
            PROPERTIES);
    file.start();
    for (; !group.isEmpty(); group = nextGroup(rows)) {
      List<Batch> batches = group;
      List<Integer> ids = IntStream.range(0, columns.size()).boxed().toList();
      file.startBlock(batches.stream().mapToLong(Batch::size).sum());
      for (var chunk : workerPool.map(ids, id -> chunk(encoders.get(id), vectors(batches, id)))) {
        chunk.flushToFileWriter(file);
      }
      file.endBlock();
    }
    file.end(Map.of());
  }

  private static List<Batch> nextGroup(Batches rows) {
    List<Batch> group = new ArrayList<>();
    long bytes = 0;
    for (Batch batch; bytes < GROUP_BYTES && (batch = rows.next()) != null; ) {
      if (batch.size() > 0) {
        group.add(batch.materialized());
        bytes += Math.max(group.getLast().heapBytes(), group.getLast().rowBytes());
      }
    }
    return group;
  }

  private static List<Vector> vectors(List<Batch> group, int id) {
    return group.stream().map(batch -> batch.column(id)).toList();
  }

  private static ColumnChunkPageWriteStore chunk(ParquetColumn column, List<Vector> vectors) {
    MessageType alone = new MessageType("rows", column.field());
    ColumnChunkPageWriteStore pages =
        new ColumnChunkPageWriteStore(
            new SnappyPages(),
            alone,
            PROPERTIES.getAllocator(),
            PROPERTIES.getColumnIndexTruncateLength());
    ColumnWriteStore records = PROPERTIES.newColumnWriteStore(alone, pages);
    ColumnWriter writer = records.getColumnWriter(alone.getColumns().getFirst());
    for (Vector cells : vectors) {
      for (int row = 0; row < cells.size(); row++) {
        column.write(cells, row, writer);
        records.endRecord();
      }
    }
    records.flush();
    return pages;
  }

  /** Parquet's own codecs come through Hadoop. */
  private static final class SnappyPages implements BytesInputCompressor {
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream(Math.toIntExact(page.size()));
      page.writeAllTo(bytes);
      return BytesInput.from(Snappy.compress(bytes.toByteArray()));
    }

    @Override
    public CompressionCodecName getCodecName() {
      return CompressionCodecName.SNAPPY;
    }

    @Override
    public void release() {}
  }

  private record Target(OutputStream out) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSize) {
      CountingOutputStream counted = new CountingOutputStream(out);
      return new DelegatingPositionOutputStream(counted) {
        @Override
        public long getPos() {
          return counted.getByteCount();
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return create(blockSize);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
