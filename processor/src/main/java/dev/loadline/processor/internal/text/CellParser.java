package dev.loadline.processor.internal.text;

import dev.loadline.processor.source.TextFormat;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.value.BadValueException;
import dev.loadline.store.internal.value.CellWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads the text cells of one column of one file. For one thread at a time. */
public final class CellParser {

  /** Null for a string column, whose cells stay as typed. */
  private final @Nullable ValueParser values;

  private final char[][] nullMarkers;

  private CellParser(@Nullable ValueParser values, TextFormat format) {
    this.values = values;
    this.nullMarkers =
        format.nullMarkers().stream().map(String::toCharArray).toArray(char[][]::new);
  }

  public static CellParser of(ColumnType type, TextFormat format) {
    ValueParser values =
        switch (type.kind()) {
          case STRING -> null;
          case INT, LONG -> new Numeral(type, format.decimalMark())::writeWhole;
          case DECIMAL -> new Numeral(type, format.decimalMark())::writeDecimal;
          case DOUBLE -> new Numeral(type, format.decimalMark())::writeDouble;
          case DOUBLE_ARRAY -> new VectorParser(format.decimalMark());
          case BOOLEAN -> new BooleanParser();
          case DATE, TIMESTAMP, INSTANT -> new TimeParser(type, format);
        };
    return new CellParser(values, format);
  }

  /**
   * Writes exactly one cell.
   *
   * @throws BadValueException with nothing written
   */
  public void parse(char[] chars, int offset, int length, boolean quoted, CellWriter out) {
    if (values == null) {
      if (!quoted && isNull(chars, offset, offset + length)) {
        out.value(null);
      } else {
        out.text(chars, offset, length);
      }
      return;
    }
    int from = Spaces.skipLeading(chars, offset, offset + length);
    int to = Spaces.skipTrailing(chars, from, offset + length);
    if (isNull(chars, from, to)) {
      out.value(null);
    } else {
      values.parse(chars, from, to, out);
    }
  }

  private boolean isNull(char[] chars, int from, int to) {
    for (char[] marker : nullMarkers) {
      if (Arrays.equals(marker, 0, marker.length, chars, from, to)) {
        return true;
      }
    }
    return from == to;
  }
}
