package dev.loadline.processor.internal.text;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.value.BadValueException;
import dev.loadline.store.internal.value.CellWriter;

/** Reads doubles with semicolons between them. */
final class VectorParser implements ValueParser {

  private final Numeral numeral;

  VectorParser(char decimalMark) {
    this.numeral = new Numeral(ColumnType.DOUBLE, decimalMark);
  }

  @Override
  public void parse(char[] chars, int from, int to, CellWriter out) {
    int count = 1;
    for (int i = from; i < to; i++) {
      count += chars[i] == ';' ? 1 : 0;
    }
    double[] vector = new double[count];
    int start = from;
    for (int element = 0; element < count; element++) {
      int end = start;
      while (end < to && chars[end] != ';') {
        end++;
      }
      int first = Spaces.skipLeading(chars, start, end);
      try {
        vector[element] = numeral.toDouble(chars, first, Spaces.skipTrailing(chars, first, end));
      } catch (BadValueException e) {
        throw new BadValueException(
            new String(chars, from, to - from),
            ColumnType.DOUBLE_ARRAY,
            "at element " + (element + 1) + ", " + e.getMessage());
      }
      start = end + 1;
    }
    out.value(vector);
  }
}
