package dev.loadline.app.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.store.internal.batch.CellText;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.text.Spaces;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Rows as lines of CSV, in which a null is an empty cell, and the empty string a quoted one. Names
 * and strings are kept from running as formulas, unless it is raw.
 */
public final class CsvEncoder extends RowEncoder {

  private final boolean isRaw;

  public CsvEncoder(boolean isRaw) {
    this.isRaw = isRaw;
  }

  /** One line of such values as a header, without its end. Each cell's text is shown as given. */
  public String line(List<? extends @Nullable Object> values, UnaryOperator<String> shown) {
    out.truncate(0);
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      cells.ascii(i > 0 ? "," : "");
      if (value != null) {
        text(shown.apply(value instanceof String text ? guarded(text) : Text.of(value)), i == 0);
      }
    }
    return new String(out.array(), 0, out.size(), UTF_8);
  }

  @Override
  void write(Vector[] columns, int row) {
    for (int i = 0; i < columns.length; i++) {
      if (!columns[i].isNull(row)) {
        value(columns[i], row, i == 0);
      }
      out.put(i + 1 < columns.length ? ',' : '\n');
    }
  }

  private void value(Vector column, int row, boolean isFirst) {
    int from = Vector.start(column.values()[row]);
    int to = Vector.end(column.values()[row]);
    switch (column.form()) {
      case TEXT -> {
        byte[] utf8 = column.bytes();
        if (from < to && isAlphanumeric(utf8[from]) && utf8[to - 1] > ' ') {
          field(utf8, from, to, false);
        } else {
          text(guarded(new String(utf8, from, to - from, UTF_8)), isFirst);
        }
      }
      case REAL -> real(column.realAt(row));
      case ARRAY -> {
        cells.ascii(from == to ? "\"\"" : "");
        for (int at = from; at < to; at += Long.BYTES) {
          cells.ascii(at > from ? ";" : "");
          cells.real(CellText.element(column, at));
        }
      }
      default -> cells.write(column, row);
    }
  }

  private void real(double number) {
    double size = Math.abs(number);
    if (size == 0 || (size >= 1e-3 && size < 1e7)) {
      cells.real(number);
    } else if (!cells.writesPlainly(number)) {
      cells.ascii(Text.of(number));
    }
  }

  private String guarded(String text) {
    return isRaw ? text : Formulas.defused(text);
  }

  /**
   * Without quotes, an empty cell reads as null, outer spaces and a leading mark are lost, and a
   * line could pass for a comment.
   */
  private void text(String text, boolean isFirst) {
    boolean needsQuotes =
        text.isEmpty()
            || text.charAt(0) == '\uFEFF'
            || (isFirst && text.charAt(0) == '#')
            || Spaces.isSpace(text.charAt(0))
            || Spaces.isSpace(text.charAt(text.length() - 1));
    byte[] utf8 = text.getBytes(UTF_8);
    field(utf8, 0, utf8.length, needsQuotes);
  }

  private void field(byte[] utf8, int from, int to, boolean needsQuotes) {
    if (!needsQuotes && !hasSyntax(utf8, from, to)) {
      out.put(utf8, from, to);
      return;
    }
    out.put('"');
    for (int at = from; at < to; at++) {
      out.put(utf8[at]);
      if (utf8[at] == '"') {
        out.put('"');
      }
    }
    out.put('"');
  }

  private static boolean hasSyntax(byte[] utf8, int from, int to) {
    for (int at = from; at < to; at++) {
      byte next = utf8[at];
      if (next <= ',' && (next == ',' || next == '"' || next == '\n' || next == '\r')) {
        return true;
      }
    }
    return false;
  }

  private static boolean isAlphanumeric(byte first) {
    return first > 0 && Character.isLetterOrDigit(first);
  }
}
