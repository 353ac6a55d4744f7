package dev.loadline.connectors.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.connectors.internal.files.Utf8Bytes;
import dev.loadline.processor.internal.ingest.split.SourceColumn;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.ByteSink;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The cells of one row, as places in valid UTF-8. They hold until the next row. */
final class CsvCells {

  private static final int SHORTEST_RULE = 3;

  private final ByteSink text;

  /** As {@link SourceColumn#cell} makes them. */
  private long[] cells = new long[16];

  private int count;

  CsvCells(ByteSink text) {
    this.text = text;
  }

  void clear() {
    count = 0;
  }

  void add(int start, int end, boolean isQuoted) {
    if (count == cells.length) {
      cells = Arrays.copyOf(cells, 2 * count);
    }
    cells[count++] = SourceColumn.cell(start, end, isQuoted);
  }

  int count() {
    return count;
  }

  int chars(int cell) {
    return Utf8Bytes.chars(text.array(), start(cell), end(cell));
  }

  /** In a file of one column, a quoted cell is a value even if it is empty. */
  boolean isBlank(boolean oneColumn) {
    return !hasMoreThanSpaces(0) && used() == 0 && !(oneColumn && isQuoted(0));
  }

  /** How many cells there are up to the last one that has more than spaces. */
  int used() {
    int used = count;
    while (used > 0 && !hasMoreThanSpaces(used - 1)) {
      used--;
    }
    return used;
  }

  /** How many cells have more than spaces. */
  long filled() {
    return IntStream.range(0, count).filter(this::hasMoreThanSpaces).count();
  }

  private boolean hasMoreThanSpaces(int cell) {
    int at = start(cell);
    while (at < end(cell) && Utf8.isInSpace(text.array(), at)) {
      at++;
    }
    return at < end(cell);
  }

  /** The cell's first character, or a space if it has none. */
  char initial(int cell) {
    if (length(cell) == 0) {
      return ' ';
    }
    byte first = text.array()[start(cell)];
    int longest = Math.min(length(cell), Integer.BYTES);
    return first >= 0
        ? (char) first
        : new String(text.array(), start(cell), longest, UTF_8).charAt(0);
  }

  /** Whether the first cell that is not empty says "total" or the like. */
  boolean startsLikeTotals() {
    int cell = 0;
    while (cell < count - 1 && length(cell) == 0) {
      cell++;
    }
    return length(cell) > 2
        && TotalsLabel.mayStartAt(text.array(), start(cell))
        && TotalsLabel.matches(text(cell));
  }

  /** Whether it is a drawn line, in one cell or across all columns. Lone dashes may be values. */
  boolean isRule(int columns) {
    byte[] bytes = text.array();
    if (length(0) == 0 || !drawsRule(bytes[start(0)])) {
      return false;
    }
    int used = used();
    int longest = 0;
    for (int cell = 0; cell < used; cell++) {
      if (isQuoted(cell) || length(cell) == 0) {
        return false;
      }
      for (int at = start(cell); at < end(cell); at++) {
        if (bytes[at] != ' ' && !drawsRule(bytes[at])) {
          return false;
        }
      }
      longest = Math.max(longest, length(cell));
    }
    return longest >= SHORTEST_RULE && (used == 1 || used >= columns);
  }

  private static boolean drawsRule(byte sign) {
    return sign == '-' || sign == '=' || sign == '_' || sign == '+';
  }

  /** Cells that outlast the next row and the piece, with their text appended to {@code into}. */
  CsvCells copyTo(ByteSink into) {
    CsvCells copy = new CsvCells(into);
    for (int cell = 0; cell < count; cell++) {
      int start = into.size();
      into.put(text.array(), start(cell), end(cell));
      copy.add(start, into.size(), isQuoted(cell));
    }
    return copy;
  }

  String text(int cell) {
    return new String(text.array(), start(cell), length(cell), UTF_8);
  }

  List<String> texts() {
    return IntStream.range(0, count).mapToObj(this::text).toList();
  }

  /** Copies the first so many cells. */
  void copyTo(long[] target, int at, int fields) {
    System.arraycopy(cells, 0, target, at, fields);
  }

  private int start(int cell) {
    return Vector.start(cells[cell] & Long.MAX_VALUE);
  }

  private int end(int cell) {
    return Vector.end(cells[cell]);
  }

  private boolean isQuoted(int cell) {
    return cells[cell] < 0;
  }

  private int length(int cell) {
    return end(cell) - start(cell);
  }
}
