package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.ChangeLine;
import dev.loadline.app.internal.output.Format;
import dev.loadline.app.internal.output.Output;
import dev.loadline.app.internal.output.RowWriter;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Prints the feed: in JSON as it is, and else a row for each change. */
final class ChangePrinter {
  private final Output output;
  private final List<String> columns;
  private final @Nullable RowWriter rows;

  /** Without a table's columns, the old and the new row each take one cell. */
  ChangePrinter(Format format, Supplier<List<String>> tableColumns, Output output) {
    this.output = output;
    columns = format == Format.JSON ? List.of() : tableColumns.get();
    List<String> header = new ArrayList<>(List.of("time", "command", "by", "op"));
    header.addAll(columns.isEmpty() ? List.of("table", "before", "after") : columns);
    rows = format == Format.JSON ? null : format.rows(header, output);
  }

  void print(String line) {
    if (line.isEmpty()) {
      flush();
    } else if (rows == null) {
      output.line(Names.printable(line));
    } else {
      ChangeLine.parse(line).map(this::cells).ifPresent(rows::write);
    }
  }

  void flush() {
    if (rows != null) {
      rows.finish();
    }
    output.flush();
  }

  private List<@Nullable Object> cells(ChangeLine change) {
    List<@Nullable Object> cells = new ArrayList<>();
    cells.addAll(Arrays.asList(change.time(), change.command(), change.by(), change.op()));
    if (columns.isEmpty()) {
      cells.addAll(Arrays.asList(change.table(), change.before(), change.after()));
    }
    columns.forEach(column -> cells.add(change.row().get(column)));
    return cells;
  }
}
