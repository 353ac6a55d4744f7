package dev.loadline.processor.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.loadline.store.internal.batch.CellText;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.ByteSink;
import java.util.function.DoubleConsumer;

/** Writes batches' cells as {@link ValueJson} writes values, with no object for an everyday one. */
public final class JsonCells {
  private static final byte[] NULL = "null".getBytes(UTF_8);

  private final ByteSink out;
  private final CellText cells;

  public JsonCells(ByteSink out) {
    this.out = out;
    cells = new CellText(out);
  }

  /** What is JSON already, or a part of it. */
  public void raw(byte[] json) {
    out.put(json, 0, json.length);
  }

  public void raw(String ascii) {
    cells.ascii(ascii);
  }

  public void integer(long number) {
    cells.integer(number);
  }

  /** Gives what has been written, and starts again. */
  public byte[] take() {
    byte[] json = out.toArray();
    out.truncate(0);
    return json;
  }

  public void value(Vector column, int row) {
    if (column.isNull(row)) {
      raw(NULL);
      return;
    }
    long span = column.values()[row];
    switch (column.type().kind()) {
      case STRING -> text(column.bytes(), Vector.start(span), Vector.end(span));
      case DOUBLE -> real(column.realAt(row));
      case INT, LONG, DECIMAL, BOOLEAN -> cells.write(column, row);
      case DATE, TIMESTAMP, INSTANT -> quoted(column, row);
      case DOUBLE_ARRAY -> array(column, row, this::real);
    }
  }

  /** The elements are the caller's to write. */
  public void array(Vector column, int row, DoubleConsumer element) {
    long span = column.values()[row];
    out.put('[');
    for (int at = Vector.start(span); at < Vector.end(span); at += Long.BYTES) {
      cells.ascii(at > Vector.start(span) ? "," : "");
      element.accept(CellText.element(column, at));
    }
    out.put(']');
  }

  public void quoted(Vector column, int row) {
    out.put('"');
    cells.write(column, row);
    out.put('"');
  }

  public void real(double number) {
    if (Double.isFinite(number)) {
      cells.real(number);
    } else {
      string(Double.toString(number));
    }
  }

  private void text(byte[] utf8, int from, int to) {
    for (int at = from; at < to; at++) {
      if ((utf8[at] & 0xFF) < ' ' || utf8[at] == '"' || utf8[at] == '\\') {
        string(new String(utf8, from, to - from, UTF_8));
        return;
      }
    }
    quoted(utf8, from, to);
  }

  public void string(String text) {
    byte[] utf8 = JsonStringEncoder.getInstance().quoteAsUTF8(text);
    quoted(utf8, 0, utf8.length);
  }

  private void quoted(byte[] utf8, int from, int to) {
    out.put('"');
    out.put(utf8, from, to);
    out.put('"');
  }
}
