package dev.loadline.app.internal.output;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.loadline.store.internal.value.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows as CSV that loads again as it was: a null is an empty cell, and the empty string a quoted
 * one. Only on a terminal are control characters escaped.
 */
final class CsvRows implements RowWriter {

  private final CsvWriter csv;
  private final boolean onTerminal;

  CsvRows(List<String> columns, Output output) {
    onTerminal = output.isTerminal();
    csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QuoteStrategies.EMPTY)
            .bufferSize(0)
            .build(output);
    csv.writeRecord(columns);
  }

  @Override
  public void write(List<@Nullable Object> row) {
    CsvWriter.CsvWriterRecord cells = csv.writeRecord();
    for (Object value : row) {
      cells.writeField(value == null ? null : cell(value));
    }
    cells.endRecord();
  }

  private String cell(Object value) {
    return onTerminal ? Names.printable(Text.of(value)) : Text.of(value);
  }
}
