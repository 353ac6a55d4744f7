package dev.loadline.connectors.internal.parquet;

import dev.hardwood.schema.ColumnSchema;
import dev.loadline.connectors.internal.files.BadContentException;
import dev.loadline.connectors.internal.files.FileFormat;
import dev.loadline.connectors.internal.files.FileInput;
import dev.loadline.connectors.internal.files.FoundFile;
import dev.loadline.connectors.internal.files.TableFolders;
import dev.loadline.processor.internal.ingest.split.SourceBatch;
import dev.loadline.processor.internal.ingest.split.Split;
import dev.loadline.processor.internal.ingest.split.SplitReader;
import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.Records;
import dev.loadline.processor.source.TextFormat;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/**
 * Parquet, whose rows count from 1 as lines do.
 *
 * @param format how strings are read into columns of other types, and the zone of times
 */
public record ParquetFormat(TextFormat format) implements FileFormat {

  @Override
  public Content read(FileInput input, Function<Header, Records> open) throws IOException {
    try (ParquetFile file = ParquetFile.open(input.path())) {
      List<ParquetField> fields = file.fields(input.askedFields());
      Header header =
          Header.of(fields.stream().map(ParquetField::name).toList()).withFormat(format);
      Records records =
          open.apply(header.withLookAhead(again -> deliver(file, fields, again, share -> {})));
      deliver(file, fields, records, input::progress);
      return new Content(records, file.rows());
    }
  }

  @Override
  public boolean isText() {
    return false;
  }

  @Override
  public void checkStandAlone(List<FoundFile> files) {
    TableFolders.refuse(files);
  }

  /** Parquet's strings are always UTF-8. */
  @Override
  public FileFormat withEncoding(Charset encoding) {
    return this;
  }

  private void deliver(
      ParquetFile file, List<ParquetField> fields, Records records, DoubleConsumer progress)
      throws IOException {
    LegacyCalendar calendar = LegacyCalendar.of(file.footer(), format.timeZone());
    List<FieldReader> readers = new ArrayList<>();
    for (int number = 0; number < fields.size(); number++) {
      if (records.use(number).read()) {
        readers.add(
            FieldReader.of(fields.get(number), number, records, format.timeZone(), calendar));
      }
    }
    List<ColumnSchema> stored = readers.stream().flatMap(FieldReader::columns).toList();
    try (ParquetBatches batches = file.batches(stored)) {
      long rowBytes = file.rows() > 0 ? file.rowBytes(stored) : 0;
      SplitReader.read(
          () -> {
            int size = batches.next();
            List<Consumer<SourceBatch>> columns = new ArrayList<>();
            for (int i = 0; size > 0 && i < readers.size(); i++) {
              columns.add(readers.get(i).take(batches));
            }
            long end = file.rows() - batches.rowsLeft();
            Runnable report = () -> progress.accept((double) end / file.rows());
            return size == 0
                ? null
                : new RowRange(fields.size(), end - size, size, size * rowBytes, columns, report);
          },
          records);
    }
  }

  /** Decoded rows, which come after so many others. */
  private record RowRange(
      int fields,
      long before,
      int size,
      long bytes,
      List<Consumer<SourceBatch>> columns,
      Runnable report)
      implements Split {

    @Override
    public SourceBatch read() throws BadContentException {
      SourceBatch batch = new SourceBatch(fields, size);
      batch.endRecords(size, before + 1);
      try {
        columns.forEach(column -> column.accept(batch));
      } catch (RuntimeException e) {
        throw ParquetEnvelope.damaged(e);
      }
      return batch;
    }

    @Override
    public void taken() {
      report.run();
    }
  }
}
