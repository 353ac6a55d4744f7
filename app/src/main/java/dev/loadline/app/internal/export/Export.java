package dev.loadline.app.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.app.internal.output.CsvEncoder;
import dev.loadline.app.internal.output.JsonEncoder;
import dev.loadline.app.internal.output.RowEncoder;
import dev.loadline.app.internal.protocol.FileType;
import dev.loadline.store.Column;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** One result on its way into a file. */
public record Export(FileType type, List<Column> columns, Batches rows, WorkerPool workerPool) {

  private static final int PIECE_BYTES = 128 << 10;

  /**
   * Pieces of text are whole lines. Others count no rows.
   *
   * @throws ExportException if the file cannot hold a value, or so many
   */
  public void writeTo(RowEncoder.Pieces pieces) throws IOException {
    switch (type) {
      case CSV, RAW_CSV -> {
        CsvEncoder csv = new CsvEncoder(type == FileType.RAW_CSV);
        List<String> names = columns.stream().map(Column::name).toList();
        byte[] header = (csv.line(names, UnaryOperator.identity()) + "\n").getBytes(UTF_8);
        pieces.take(header, header.length, 0);
        csv.encode(rows, pieces);
      }
      case JSONL -> JsonEncoder.ofLines(columns).encode(rows, pieces);
      case PARQUET -> new ParquetExport(columns, workerPool).write(rows, streamTo(pieces));
      case XLSX -> new WorkbookExport(columns, streamTo(pieces)).write(rows);
    }
  }

  /** The writer closes it after its last byte. */
  private static OutputStream streamTo(RowEncoder.Pieces pieces) {
    return new BufferedOutputStream(
        new OutputStream() {
          @Override
          public void write(int next) throws IOException {
            write(new byte[] {(byte) next}, 0, 1);
          }

          @Override
          public void write(byte[] bytes, int from, int length) throws IOException {
            pieces.take(
                from == 0 ? bytes : Arrays.copyOfRange(bytes, from, from + length), length, 0);
          }
        },
        PIECE_BYTES);
  }
}
