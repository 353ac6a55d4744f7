package dev.loadline.sql.internal.operator;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.SortOrder;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.bytes.ByteSink;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation.Direction;
import org.apache.calcite.rel.RelFieldCollation.NullDirection;

/** One column of an ORDER BY. */
record SortKey(int column, boolean descending, boolean nullsFirst) {

  static SortKey ascending(int column) {
    return new SortKey(column, false, false);
  }

  static SortKey of(int column, Direction direction, NullDirection nulls) {
    NullDirection place =
        nulls == NullDirection.UNSPECIFIED ? direction.defaultNullDirection() : nulls;
    return new SortKey(column, direction.isDescending(), place == NullDirection.FIRST);
  }

  static int compare(List<SortKey> keys, Batch left, int leftRow, Batch right, int rightRow) {
    int order = 0;
    for (int i = 0; i < keys.size() && order == 0; i++) {
      SortKey key = keys.get(i);
      order = key.compare(left.column(key.column), leftRow, right.column(key.column), rightRow);
    }
    return order;
  }

  int compare(Vector left, int leftRow, Vector right, int rightRow) {
    if (left.isNull(leftRow) || right.isNull(rightRow)) {
      return Boolean.compare(left.isNull(leftRow), right.isNull(rightRow)) * (nullsFirst ? -1 : 1);
    }
    int order = SortOrder.compare(left, leftRow, right, rightRow);
    return descending ? -order : order;
  }

  /** A signed number that is greater for a row only if the row comes later. */
  long firstWord(Vector cells, int row) {
    if (cells.isNull(row)) {
      return nullsFirst ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    return SortOrder.word(cells, row, 0) ^ (descending ? Long.MAX_VALUE : Long.MIN_VALUE);
  }

  /** Numbers whose order puts the nulls in their place. */
  Vector nullRanks(Batch rows) {
    Vector cells = rows.column(column);
    long[] ranks = new long[rows.size()];
    for (int row = 0; row < ranks.length; row++) {
      ranks[row] = cells.isNull(row) == nullsFirst ? 0 : 1;
    }
    return Vector.ofLongs(ranks);
  }

  /** Cells whose {@link SortOrder} is this key's order of the values. Nulls become equal cells. */
  Vector ranks(Batch rows) {
    Vector cells = rows.column(column);
    return switch (cells.form()) {
      case ARRAY -> descending ? reversedTexts(asTexts(cells)) : asTexts(cells);
      case TEXT -> descending ? reversedTexts(cells) : masked(cells, 0);

      case REAL -> descending ? reversedWords(cells) : masked(cells, 0);
      case INTEGER, TIME, WIDE -> masked(cells, descending ? -1 : 0);
    };
  }

  private static Vector masked(Vector cells, long flip) {
    if (flip == 0 && cells.nulls() == null) {
      return cells;
    }
    return new Vector(
        cells.type(),
        masked(cells, cells.values(), flip),
        cells.form().hasExtra() ? masked(cells, cells.extras(), flip) : null,
        cells.bytes(),
        null);
  }

  private static long[] masked(Vector cells, long[] numbers, long flip) {
    long[] masked = new long[cells.size()];
    for (int row = 0; row < masked.length; row++) {
      masked[row] = cells.isNull(row) ? 0 : numbers[row] ^ flip;
    }
    return masked;
  }

  private static Vector reversedWords(Vector cells) {
    long[] words = new long[cells.size()];
    for (int row = 0; row < words.length; row++) {
      words[row] = cells.isNull(row) ? 0 : SortOrder.word(cells, row, 0) ^ Long.MAX_VALUE;
    }
    return Vector.ofLongs(words);
  }

  /** Each byte is flipped. A zero becomes FF 00, and the end FF FF, which follows every byte. */
  private static Vector reversedTexts(Vector cells) {
    ByteSink bytes = new ByteSink(16 * cells.size());
    long[] spans = new long[cells.size()];
    byte[] texts = cells.bytes();
    for (int row = 0; row < spans.length; row++) {
      int start = bytes.size();
      long span = cells.isNull(row) ? 0 : cells.values()[row];
      for (int at = Vector.start(span); at < Vector.end(span); at++) {
        bytes.put(~texts[at]);
        if (texts[at] == 0) {
          bytes.put(0);
        }
      }
      bytes.putLow(-1, 2);
      spans[row] = Vector.span(start, bytes.size());
    }
    return new Vector(ColumnType.STRING, spans, null, bytes.array(), null);
  }

  private static Vector asTexts(Vector arrays) {
    ByteSink bytes = new ByteSink(16 * arrays.size());
    long[] spans = new long[arrays.size()];
    for (int row = 0; row < spans.length; row++) {
      int start = bytes.size();
      long span = arrays.isNull(row) ? 0 : arrays.values()[row];
      for (int at = Vector.start(span); at < Vector.end(span); at += Long.BYTES) {
        long bits = BigEndian.longAt(arrays.bytes(), at);
        bytes.putLow(bits ^ (bits >> 63 | Long.MIN_VALUE), Long.BYTES);
      }
      spans[row] = Vector.span(start, bytes.size());
    }
    return new Vector(ColumnType.STRING, spans, null, bytes.array(), null);
  }
}
