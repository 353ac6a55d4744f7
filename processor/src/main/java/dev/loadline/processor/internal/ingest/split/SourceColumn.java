package dev.loadline.processor.internal.ingest.split;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.bytes.ByteSink;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One field's cells in a batch. A row that got no cell is absent, and a later cell replaces one.
 */
public final class SourceColumn {

  public static final byte ABSENT = 0;

  /** A span of valid UTF-8, which is null if it is empty. */
  public static final byte TEXT = 1;

  /** A span of valid UTF-8. */
  public static final byte QUOTED = 2;

  /** An object, or null. */
  public static final byte VALUE = 3;

  /** The same row of {@link #typed}. */
  public static final byte TYPED = 4;

  /** No value, but a {@link #problem}. */
  public static final byte UNFIT = 5;

  private static final long ONES = 0x01010101_01010101L;
  private static final byte[] NO_KINDS = {};
  private static final long[] NO_SPANS = {};
  private static final @Nullable Object[] NO_OBJECTS = {};

  private final int room;
  private ByteSink text;
  private byte[] kinds = NO_KINDS;
  private long[] spans = NO_SPANS;
  private @Nullable Object[] objects = NO_OBJECTS;
  private @Nullable Vector typed;

  SourceColumn(ByteSink text, int room) {
    this.text = text;
    this.room = room;
  }

  /** Valid UTF-8 that lies in the batch's text. */
  public void span(int row, int from, int to, boolean quoted) {
    if (row >= spans.length) {
      spans = Arrays.copyOf(spans, roomFor(row));
    }
    spans[row] = Vector.span(from, to);
    setKind(row, quoted ? QUOTED : TEXT);
  }

  /** A span for {@link #spans(int, int, long[], int, int)}, which is negative if it is quoted. */
  public static long cell(int from, int to, boolean quoted) {
    return Vector.span(from, to) | (quoted ? Long.MIN_VALUE : 0);
  }

  /** As {@link #span} for the rows from one up to another, whose cells lie a stride apart. */
  public void spans(int from, int to, long[] cells, int first, int stride) {
    spans = to > spans.length ? Arrays.copyOf(spans, roomFor(to - 1)) : spans;
    kinds = to > kinds.length ? Arrays.copyOf(kinds, roomFor(to - 1)) : kinds;
    for (int row = from, at = first; row < to; row++, at += stride) {
      spans[row] = cells[at] & Long.MAX_VALUE;
      kinds[row] = (byte) (TEXT + (QUOTED - TEXT) * (cells[at] >>> 63));
    }
  }

  /** A copy of valid UTF-8. */
  public void text(int row, byte[] utf8, int from, int to, boolean quoted) {
    int start = text.size();
    text.put(utf8, from, to);
    span(row, start, text.size(), quoted);
  }

  /** A copy of the characters. */
  public void text(int row, char[] chars, int offset, int length, boolean quoted) {
    text.reserve(length + Long.BYTES);
    byte[] bytes = text.array();
    int start = text.size();
    int allBits = 0;
    for (int i = 0; i < length; i++) {
      allBits |= chars[offset + i];
      bytes[start + i] = (byte) chars[offset + i];
    }
    if (allBits < 0x80) {
      text.truncate(start + length);
      span(row, start, start + length, quoted);
      return;
    }
    String string = new String(chars, offset, length);
    if (string.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
      // UTF-8 cannot spell half a pair, and every column's type refuses this value.
      value(row, string);
    } else {
      byte[] utf8 = string.getBytes(UTF_8);
      text(row, utf8, 0, utf8.length, quoted);
    }
  }

  /** Anything that {@code ColumnType.convert} takes. It is kept, so it must not change. */
  public void value(int row, @Nullable Object value) {
    if (row >= objects.length) {
      objects = Arrays.copyOf(objects, roomFor(row));
    }
    objects[row] = value;
    setKind(row, VALUE);
  }

  /** As {@link dev.loadline.processor.source.Records#unfit}. */
  public void unfit(int row, String problem) {
    value(row, problem);
    kinds[row] = UNFIT;
  }

  public void absent(int row) {
    if (row < kinds.length) {
      kinds[row] = ABSENT;
    }
  }

  /** Forgets all cells, and keeps its room. */
  void clear(ByteSink newText) {
    text = newText;
    Arrays.fill(kinds, ABSENT);
    objects = NO_OBJECTS;
    typed = null;
  }

  void setValues(Vector values) {
    typed = values;
    kinds = new byte[values.size()];
    Arrays.fill(kinds, TYPED);
  }

  /** The rows among the gaps keep the cells that they have. */
  void setValues(Vector values, BitSet gaps) {
    byte[] others = kinds;
    setValues(values);
    gaps.stream().forEach(row -> kinds[row] = row < others.length ? others[row] : ABSENT);
  }

  void setTexts(Vector strings) {
    text = new ByteSink(strings.bytes(), strings.bytes().length);
    spans = Arrays.copyOf(strings.values(), strings.size());
    kinds = new byte[strings.size()];
    for (int row = 0; row < kinds.length; row++) {
      kinds[row] = strings.isNull(row) ? TEXT : QUOTED;
    }
  }

  public byte kind(int row) {
    return row < kinds.length ? kinds[row] : ABSENT;
  }

  public boolean isText(int row) {
    byte kind = kind(row);
    return kind == TEXT || kind == QUOTED;
  }

  /** The first of these rows that is no text, or their end. */
  public int endOfTexts(int from, int to) {
    int row = from;
    int end = Math.min(to, kinds.length);
    // Of the kinds, only those two are 0 or 1 once TEXT is taken off.
    while (row + Long.BYTES <= end && ((BigEndian.longAt(kinds, row) - TEXT * ONES) & ~ONES) == 0) {
      row += Long.BYTES;
    }
    while (row < end && isText(row)) {
      row++;
    }
    return row;
  }

  /** Whether these rows are all of the kind {@link #TYPED}, and there are some. */
  public boolean isTyped(int from, int to) {
    int row = from;
    while (row < to && kind(row) == TYPED) {
      row++;
    }
    return row == to && from < to;
  }

  /** How many bytes the text cells among these rows have. */
  public int textBytes(int from, int to) {
    long sum = 0;
    for (int row = from, end = Math.min(to, spans.length); row < end; row++) {
      sum += Vector.length(spans[row]);
    }
    return (int) Math.min(sum, text.size());
  }

  /** What the {@link #spans} point into. */
  public byte[] bytes() {
    return text.array();
  }

  /** By row, as a {@link Vector} has them. Only those of text cells mean anything. */
  public long[] spans() {
    return spans;
  }

  /** Only for a column with a cell of the kind {@link #TYPED}. */
  public Vector typed() {
    return Objects.requireNonNull(typed);
  }

  /** What is the matter with a cell of the kind {@link #UNFIT}. */
  public String problem(int row) {
    return String.valueOf(objects[row]);
  }

  /** The cell as the source gave it; null if it is absent, unfit, or empty without quotes. */
  public @Nullable Object get(int row) {
    return switch (kind(row)) {
      case VALUE -> objects[row];
      case TYPED -> typed().get(row);
      case TEXT, QUOTED -> string(row);
      default -> null;
    };
  }

  private @Nullable String string(int row) {
    int start = Vector.start(spans[row]);
    int length = Vector.end(spans[row]) - start;
    return length == 0 && kinds[row] == TEXT ? null : new String(bytes(), start, length, UTF_8);
  }

  private void setKind(int row, byte kind) {
    if (row >= kinds.length) {
      kinds = Arrays.copyOf(kinds, roomFor(row));
    }
    kinds[row] = kind;
  }

  private int roomFor(int row) {
    return row < room ? room : Math.max(16, 2 * row);
  }
}
