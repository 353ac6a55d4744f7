package dev.loadline.store.internal.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.codec.JavaValues;
import dev.loadline.store.internal.value.CellWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One column of a batch: a long for each row, which its {@link VectorForm} explains. Text and
 * arrays are spans of {@link #bytes}. Rows may share a span, which is all that a dictionary is
 * here. A null's numbers are 0, which is also an empty span.
 *
 * <p>One thread appends the rows. Once it has handed the vector on, nobody changes it.
 *
 * <pre>
 * span: [start:32 bits][end:32 bits]
 * </pre>
 */
public final class Vector implements CellWriter, JavaValues.Writer {

  private static final long[] NO_EXTRAS = {};
  private static final byte[] NO_BYTES = {};

  private final ColumnType type;
  private final VectorForm form;
  private final ByteSink bytes;
  private long[] values;
  private long[] extras;
  private boolean @Nullable [] nulls;
  private int size;

  /** An empty vector, with room for so many rows before it has to grow. */
  public Vector(ColumnType type, int rows) {
    this(type, rows, 8 * rows);
  }

  /** The same, with room for so many bytes of text too. */
  public Vector(ColumnType type, int rows, int textBytes) {
    this.type = type;
    form = VectorForm.of(type);
    values = new long[rows];
    extras = form.hasExtra() ? new long[rows] : NO_EXTRAS;
    bytes = new ByteSink(form.hasBytes() ? new byte[textBytes] : NO_BYTES, 0);
  }

  /** Takes over the arrays, whose rows are as many as the values. It is not for appending. */
  public Vector(
      ColumnType type,
      long[] values,
      long @Nullable [] extras,
      byte @Nullable [] bytes,
      boolean @Nullable [] nulls) {
    this(type, values.length, values, extras, bytes, nulls);
  }

  /** The same, of the arrays' first rows. */
  public Vector(
      ColumnType type,
      int size,
      long[] values,
      long @Nullable [] extras,
      byte @Nullable [] bytes,
      boolean @Nullable [] nulls) {
    this.type = type;
    this.values = values;
    this.extras = extras == null ? NO_EXTRAS : extras;
    this.bytes = bytes == null ? new ByteSink(NO_BYTES, 0) : new ByteSink(bytes, bytes.length);
    this.nulls = nulls;
    form = VectorForm.of(type);
    this.size = size;
  }

  public static Vector ofLongs(long[] values) {
    return new Vector(ColumnType.LONG, values, null, null, null);
  }

  /** So many rows with one value, which is anything that {@link #value(Object)} takes. */
  public static Vector constant(ColumnType type, @Nullable Object value, int rows) {
    Vector one = new Vector(type, 1);
    one.value(value);
    return one.select(new int[rows], 0, rows);
  }

  public static long span(int start, int end) {
    return (long) start << 32 | end;
  }

  public static int start(long span) {
    return (int) (span >>> 32);
  }

  public static int end(long span) {
    return (int) span;
  }

  public static long length(long span) {
    return (span & 0xFFFFFFFFL) - (span >>> 32);
  }

  public ColumnType type() {
    return type;
  }

  public VectorForm form() {
    return form;
  }

  public int size() {
    return size;
  }

  /** The backing array, which may be longer than the vector. So may the next three. */
  public long[] values() {
    return values;
  }

  public long[] extras() {
    return extras;
  }

  public byte[] bytes() {
    return bytes.array();
  }

  /** Null if no row can be null. */
  public boolean @Nullable [] nulls() {
    return nulls;
  }

  public boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  public double realAt(int row) {
    return Double.longBitsToDouble(values[row]);
  }

  /** Whether an integer or a decimal has all of its unscaled value in {@link #values}. */
  public boolean fitsLong(int row) {
    return form == VectorForm.INTEGER || extras[row] == values[row] >> 63;
  }

  /** The row's value in the column's Java type. */
  public @Nullable Object get(int row) {
    if (isNull(row)) {
      return null;
    }
    long value = values[row];
    return switch (type.kind()) {
      case STRING -> new String(bytes(), start(value), end(value) - start(value), UTF_8);
      case INT, LONG, BOOLEAN, DATE -> JavaValues.ofInteger(type, value);
      case DOUBLE -> (Object) realAt(row);
      case DECIMAL ->
          fitsLong(row)
              ? JavaValues.ofInteger(type, value)
              : new BigDecimal(wide(extras[row], value), type.scale());
      case TIMESTAMP, INSTANT -> JavaValues.ofTime(type, value, (int) extras[row]);
      case DOUBLE_ARRAY -> JavaValues.ofArray(bytes(), start(value), end(value));
    };
  }

  /** The heap that it takes. */
  public long heapBytes() {
    return 160
        + 8L * (values.length + extras.length)
        + bytes().length
        + (nulls == null ? 0 : nulls.length);
  }

  /** The length of all its rows' text or arrays. */
  public long spannedBytes() {
    long sum = 0;
    for (int row = 0; row < size && form.hasBytes(); row++) {
      sum += length(values[row]);
    }
    return sum;
  }

  /** The rows at {@code rows[from]} up to {@code rows[to]}. It shares this one's bytes. */
  public Vector select(int[] rows, int from, int to) {
    boolean[] selectedNulls = null;
    if (nulls != null) {
      selectedNulls = new boolean[to - from];
      for (int i = from; i < to; i++) {
        selectedNulls[i - from] = nulls[rows[i]];
      }
    }
    long[] selectedExtras = form.hasExtra() ? select(extras, rows, from, to) : null;
    return new Vector(type, select(values, rows, from, to), selectedExtras, bytes(), selectedNulls);
  }

  /** Consecutive rows. It shares this one's bytes. */
  public Vector slice(int from, int to) {
    return new Vector(
        type,
        Arrays.copyOfRange(values, from, to),
        form.hasExtra() ? Arrays.copyOfRange(extras, from, to) : null,
        bytes(),
        nulls == null ? null : Arrays.copyOfRange(nulls, from, to));
  }

  @Override
  public void value(@Nullable Object given) {
    if (given == null) {
      addNull();
    } else {
      JavaValues.write(type.convert(given), this);
    }
  }

  @Override
  public void text(char[] chars, int offset, int length) {
    value(new String(chars, offset, length));
  }

  /** UTF-8 that the caller has checked, or an array's bytes. */
  @Override
  public void text(byte[] utf8, int from, int to) {
    int start = bytes.size();
    bytes.put(utf8, from, to);
    add(span(start, bytes.size()));
  }

  /**
   * As {@link #text(byte[], int, int)} for each of these spans. It stops at one that is empty or
   * has no room, and gives that one's index.
   */
  public int texts(byte[] utf8, long[] spans, int from, int to) {
    byte[] target = bytes.array();
    int at = bytes.size();
    int index = from;
    for (int last = Math.min(to, from + values.length - size); index < last; index++) {
      int start = start(spans[index]);
      int end = end(spans[index]);
      if (start == end || end - start > target.length - at) {
        break;
      }
      values[size + index - from] = span(at, at + end - start);
      at = ByteSink.copy(utf8, start, end, target, at);
    }
    size += index - from;
    bytes.truncate(at);
    return index;
  }

  @Override
  public void array(double[] elements, int from, int to) {
    int start = bytes.size();
    JavaValues.putArray(bytes, elements, from, to);
    add(span(start, bytes.size()));
  }

  @Override
  public void integer(long number) {
    add(number);
    if (form == VectorForm.WIDE) {
      extras[size - 1] = number >> 63;
    }
  }

  /** A decimal's unscaled value, which the caller has checked against the precision. */
  @Override
  public void unscaled(BigInteger number) {
    add(number.longValue());
    if (form == VectorForm.WIDE) {
      extras[size - 1] = number.shiftRight(Long.SIZE).longValue();
    }
  }

  @Override
  public void real(double number) {
    add(Double.doubleToLongBits(number));
  }

  @Override
  public void time(long epochSecond, int nano) {
    add(epochSecond);
    extras[size - 1] = nano;
  }

  public void addNull() {
    add(0);
    if (nulls == null) {
      nulls = new boolean[values.length];
    }
    nulls[size - 1] = true;
  }

  /** Appends a copy of a row of a vector of the same form. */
  public void addFrom(Vector other, int row) {
    long value = other.values[row];
    if (other.isNull(row)) {
      addNull();
    } else if (form.hasBytes()) {
      text(other.bytes(), start(value), end(value));
    } else {
      add(value);
      if (form.hasExtra()) {
        extras[size - 1] = other.extras[row];
      }
    }
  }

  /** Forgets the rows from this one on, such as the cells of a record that turned out bad. */
  public void truncate(int rows) {
    if (nulls != null) {
      Arrays.fill(nulls, rows, size, false);
    }
    if (form.hasExtra()) {
      Arrays.fill(extras, rows, size, 0);
    }
    size = rows;
  }

  public static BigInteger wide(long high, long low) {
    byte[] signed = new byte[2 * Long.BYTES];
    BigEndian.putLong(signed, 0, high);
    BigEndian.putLong(signed, Long.BYTES, low);
    return new BigInteger(signed);
  }

  private void add(long value) {
    if (size == values.length) {
      grow();
    }
    values[size++] = value;
  }

  private void grow() {
    int rows = Math.max(16, 2 * size);
    values = Arrays.copyOf(values, rows);
    extras = form.hasExtra() ? Arrays.copyOf(extras, rows) : extras;
    nulls = nulls == null ? null : Arrays.copyOf(nulls, rows);
  }

  private static long[] select(long[] all, int[] rows, int from, int to) {
    long[] selected = new long[to - from];
    for (int i = from; i < to; i++) {
      selected[i - from] = all[rows[i]];
    }
    return selected;
  }
}
