package dev.loadline.app.internal.output;

import dev.loadline.store.internal.value.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints rows as CSV. Only on a terminal are control characters escaped. */
final class CsvRows implements RowWriter {

  private final CsvEncoder csv;
  private final Output output;

  CsvRows(List<String> columns, Output output, boolean isRaw) {
    csv = new CsvEncoder(isRaw);
    this.output = output;
    print(columns);
  }

  @Override
  public void write(List<@Nullable Object> row) {
    print(row);
  }

  private void print(List<? extends @Nullable Object> values) {
    output.line(csv.line(values, output.isTerminal() ? Names::printable : text -> text));
  }
}
