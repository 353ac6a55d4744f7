package dev.loadline.app.internal.output;

import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows in columns under a header, with numbers to the right. A null is blank, and the empty string
 * is {@code ""}. Rows are measured a page at a time, so a column may widen further down.
 */
final class AlignedRows implements RowWriter {

  private static final int PAGE_ROWS = 1000;
  private static final String GAP = "  ";

  /** A longer cell sticks out, and does not push every other row's cells aside. */
  private static final int WIDEST_COLUMN = 80;

  private final Output output;
  private final int[] widths;
  private final boolean[] numeric;
  private final List<List<String>> page = new ArrayList<>();

  AlignedRows(List<String> columns, Output output) {
    this.output = output;
    this.widths = new int[columns.size()];
    this.numeric = new boolean[columns.size()];
    page.add(columns.stream().map(Names::printable).toList());
  }

  @Override
  public void write(List<@Nullable Object> row) {
    List<String> cells = new ArrayList<>(row.size());
    for (int i = 0; i < row.size(); i++) {
      numeric[i] |= row.get(i) instanceof Number;
      cells.add(cell(row.get(i)));
    }
    page.add(cells);
    if (page.size() > PAGE_ROWS) {
      printPage();
    }
  }

  @Override
  public void finish() {
    printPage();
  }

  private static String cell(@Nullable Object value) {
    if (value == null) {
      return "";
    }
    return value.equals("") ? "\"\"" : Names.printable(Text.of(value));
  }

  private void printPage() {
    for (List<String> cells : page) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.clamp(Text.width(cells.get(i)), widths[i], WIDEST_COLUMN);
      }
    }
    page.forEach(cells -> output.line(align(cells)));
    page.clear();
  }

  private String align(List<String> cells) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String cell = cells.get(i);
      String padding = " ".repeat(Math.max(0, widths[i] - Text.width(cell)));
      line.append(numeric[i] ? padding : cell).append(numeric[i] ? cell : padding).append(GAP);
    }
    return line.toString().stripTrailing();
  }
}
