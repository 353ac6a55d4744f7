package dev.loadline.connectors.internal.parquet;

import dev.hardwood.HardwoodContext;
import dev.hardwood.InputFile;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.schema.ColumnProjection;
import dev.hardwood.schema.ColumnSchema;
import dev.loadline.connectors.internal.files.BadContentException;
import dev.loadline.store.internal.value.Names;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;

/** An open file. Closing it ends the threads that decode its pages. */
final class ParquetFile implements Closeable {

  private static final int DECODING_THREADS =
      Math.min(Runtime.getRuntime().availableProcessors(), 8);
  private static final int MOST_COLUMNS = 10_000;
  private static final int BATCH_BYTES = 1_000_000;
  private static final int MOST_BATCH_ROWS = 8192;

  /** Held, since the level of a logger that is collected is lost. */
  private static final Logger HARDWOOD_LOG = Logger.getLogger("dev.hardwood");

  static {
    // It would otherwise tell standard error which decoders it has chosen.
    if (HARDWOOD_LOG.getLevel() == null) {
      HARDWOOD_LOG.setLevel(Level.WARNING);
    }
  }

  private final HardwoodContext context;
  private final ParquetFileReader reader;
  private final long dataBytes;

  private ParquetFile(HardwoodContext context, ParquetFileReader reader, long dataBytes) {
    this.dataBytes = dataBytes;
    this.context = context;
    this.reader = reader;
  }

  static ParquetFile open(Path path) throws IOException {
    long dataBytes = ParquetEnvelope.check(path);
    // The context starts its threads only once there is a page to decode.
    HardwoodContext context = HardwoodContext.create(DECODING_THREADS);
    try {
      return new ParquetFile(
          context, ParquetFileReader.open(new GuardedFile(InputFile.of(path)), context), dataBytes);
    } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
      context.close();
      throw ParquetEnvelope.damaged(e);
    }
  }

  List<ParquetField> fields(Set<String> asked) throws BadContentException {
    if (reader.getFileSchema().getColumnCount() > MOST_COLUMNS) {
      throw new BadContentException("passes the limit of 10,000 columns. Write fewer.");
    }
    try {
      return ParquetField.allOf(reader.getFileSchema(), asked);
    } catch (RuntimeException e) {
      throw ParquetEnvelope.damaged("its schema cannot be read");
    }
  }

  Map<String, String> footer() {
    return reader.getFileMetaData().keyValueMetadata();
  }

  long rows() {
    return reader.getFileMetaData().numRows();
  }

  ParquetBatches batches(List<ColumnSchema> columns) throws BadContentException {
    if (groups().stream().mapToLong(RowGroup::numRows).sum() != rows()) {
      throw ParquetEnvelope.damaged("its row counts disagree");
    }
    if (groups().isEmpty() && dataBytes > 0) {
      throw ParquetEnvelope.damaged("its footer does not list its data");
    }
    if (columns.isEmpty() || rows() == 0) {
      return ParquetBatches.withoutCells(rows());
    }
    try {
      for (ColumnSchema column : columns) {
        checkCodecs(column);
      }
      ColumnProjection projection = projection(columns);
      int size = batchRows(columns);
      return new ParquetBatches(
          RowGroupSpans.of(groups()),
          span -> reader.buildColumnReaders(projection).filter(span).batchSize(size).build(),
          rows());
    } catch (RuntimeException | OutOfMemoryError e) {
      throw ParquetEnvelope.damaged(e);
    }
  }

  @Override
  public void close() throws IOException {
    try (context) {
      reader.close();
    }
  }

  private void checkCodecs(ColumnSchema column) throws BadContentException {
    for (RowGroup group : groups()) {
      CompressionCodec codec = group.columns().get(column.columnIndex()).metaData().codec();
      if (codec == CompressionCodec.BROTLI || codec == CompressionCodec.LZO) {
        throw new BadContentException(
            "has its column %s compressed with %s. Write it with snappy, gzip, zstd or lz4."
                .formatted(Names.quote(column.fieldPath().toString()), codec));
      }
    }
  }

  /** Hardwood projects only by name, so a column that its name would not find costs all columns. */
  private ColumnProjection projection(List<ColumnSchema> columns) {
    return columns.stream().allMatch(this::isFoundByName)
        ? ColumnProjection.columns(
            columns.stream().map(column -> column.fieldPath().toString()).toArray(String[]::new))
        : ColumnProjection.all();
  }

  /** It splits a name at dots, and takes a plain one for the first leaf so named, at any depth. */
  private boolean isFoundByName(ColumnSchema column) {
    List<String> path = column.fieldPath().elements();
    return path.stream().noneMatch(name -> name.contains(".") || name.isBlank())
        && (path.size() > 1
            || reader.getFileSchema().getColumns().stream()
                .limit(column.columnIndex())
                .noneMatch(earlier -> earlier.name().equals(column.name())));
  }

  /** Fewer where rows are wide, so that a batch stays small. */
  private int batchRows(List<ColumnSchema> columns) {
    return Math.clamp(BATCH_BYTES / rowBytes(columns), 1, MOST_BATCH_ROWS);
  }

  /** The mean size of these columns in a row, decoded. The file must have rows. */
  long rowBytes(List<ColumnSchema> columns) {
    long bytes = 0;
    for (RowGroup group : groups()) {
      for (ColumnSchema column : columns) {
        var chunk = group.columns().get(column.columnIndex()).metaData();
        bytes += Math.max(chunk.totalUncompressedSize(), chunk.numValues() * Long.BYTES);
      }
    }
    return Math.max(1, bytes / rows());
  }

  private List<RowGroup> groups() {
    return reader.getFileMetaData().rowGroups();
  }
}
