package dev.loadline.connectors.internal.replica;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.store.Row;
import dev.loadline.store.internal.batch.CellText;
import dev.loadline.store.internal.batch.RowVectors;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.ByteSink;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;

/** Rows in the text format of COPY. Everyday cells go straight from their vectors. */
final class CopyText {
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final int SECONDS_A_DAY = 86_400;

  /** The first byte of U+FFFF, which {@link ReplicaColumn} escapes. */
  private static final byte MAYBE_ESCAPE = (byte) 0xEF;

  private final List<ReplicaColumn> columns;
  private final RowVectors vectors;
  private final ByteSink out = new ByteSink(1 << 10);
  private final CellText text = new CellText(out);

  CopyText(List<ReplicaColumn> columns) {
    this.columns = columns;
    vectors = new RowVectors(columns.stream().map(ReplicaColumn::column).toList());
  }

  ByteSink bytes() {
    return out;
  }

  void add(Row row) {
    int place = vectors.moveTo(row);
    for (int i = 0; i < vectors.width(); i++) {
      Vector cells = vectors.column(i);
      if (cells.isNull(place)) {
        text.ascii("\\N");
      } else if (!writesPlainly(cells, place)) {
        escaped(Objects.requireNonNull(columns.get(i).text(cells.get(place))));
      }
      out.put(i + 1 < vectors.width() ? '\t' : '\n');
    }
  }

  private boolean writesPlainly(Vector cells, int row) {
    long value = cells.values()[row];
    boolean plain =
        switch (cells.type().kind()) {
          case STRING -> needsNoEscape(cells.bytes(), Vector.start(value), Vector.end(value));
          case DATE -> isEveryday(value);
          case TIMESTAMP, INSTANT ->
              isEveryday(Math.floorDiv(value, SECONDS_A_DAY)) && cells.extras()[row] % 1000 == 0;
          case INT, LONG, DOUBLE, DECIMAL, BOOLEAN, DOUBLE_ARRAY -> true;
        };
    if (plain) {
      switch (cells.type().kind()) {
        case STRING -> out.put(cells.bytes(), Vector.start(value), Vector.end(value));
        case DOUBLE_ARRAY -> array(cells, Vector.start(value), Vector.end(value));
        default -> text.write(cells, row);
      }
    }
    return plain;
  }

  private void array(Vector cells, int from, int to) {
    out.put('{');
    for (int at = from; at < to; at += Long.BYTES) {
      text.ascii(at > from ? "," : "");
      text.real(CellText.element(cells, at));
    }
    out.put('}');
  }

  private void escaped(String cell) {
    byte[] utf8 =
        cell.replace("\\", "\\\\")
            .replace("\t", "\\t")
            .replace("\n", "\\n")
            .replace("\r", "\\r")
            .getBytes(UTF_8);
    out.put(utf8, 0, utf8.length);
  }

  private static boolean isEveryday(long day) {
    return day >= FIRST_DAY && day <= LAST_DAY;
  }

  private static boolean needsNoEscape(byte[] utf8, int from, int to) {
    for (int at = from; at < to; at++) {
      if ((utf8[at] & 0xFF) < ' ' || utf8[at] == '\\' || utf8[at] == MAYBE_ESCAPE) {
        return false;
      }
    }
    return true;
  }
}
