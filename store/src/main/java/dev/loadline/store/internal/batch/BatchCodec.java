package dev.loadline.store.internal.batch;

import dev.loadline.store.ColumnType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A batch without deletions as bytes, for a spill file or another node. Nothing that is stored has
 * this form.
 *
 * <pre>
 * batch:  [rows:4][columns:4][column]...
 * column: [kind:1][precision:1][scale:1][has nulls:1][a byte for each row, if so]
 *         [a long for each row][another, if the form has extras][length:4][the spans' bytes]
 * </pre>
 */
public final class BatchCodec {
  private static final List<ColumnType.Kind> KINDS = List.of(ColumnType.Kind.values());

  private BatchCodec() {}

  public static byte[] encode(Batch batch) {
    int rows = batch.size();
    Vector[] columns = new Vector[batch.width()];
    long size = 2L * Integer.BYTES;
    for (int id = 0; id < columns.length; id++) {
      columns[id] = compact(batch.column(id), rows);
      size +=
          2L * Integer.BYTES
              + (columns[id].form().hasExtra() ? 17L : 9L) * rows
              + textBytes(columns[id]);
    }
    ByteBuffer out = ByteBuffer.allocate(Math.toIntExact(size)).order(ByteOrder.LITTLE_ENDIAN);
    out.putInt(rows).putInt(columns.length);
    for (Vector column : columns) {
      ColumnType type = column.type();
      out.put((byte) KINDS.indexOf(type.kind()))
          .put((byte) type.precision())
          .put((byte) type.scale());
      out.put((byte) (column.nulls() == null ? 0 : 1));
      for (int row = 0; column.nulls() != null && row < rows; row++) {
        out.put((byte) (column.isNull(row) ? 1 : 0));
      }
      put(out, column.values(), rows);
      put(out, column.extras(), column.form().hasExtra() ? rows : 0);
      out.putInt(textBytes(column)).put(column.bytes(), 0, textBytes(column));
    }
    return Arrays.copyOf(out.array(), out.position());
  }

  /** Bytes that are no batch give an unchecked exception, here or when a span is read. */
  public static Batch decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int rows = Objects.checkIndex(in.getInt(), Batch.MOST_ROWS + 1);
    Vector[] columns = new Vector[Objects.checkIndex(in.getInt(), bytes.length)];
    for (int id = 0; id < columns.length; id++) {
      ColumnType type = new ColumnType(KINDS.get(in.get()), in.get(), in.get());
      boolean[] nulls = in.get() == 0 ? null : new boolean[rows];
      for (int row = 0; nulls != null && row < rows; row++) {
        nulls[row] = in.get() != 0;
      }
      long[] values = longs(in, rows);
      long[] extras = longs(in, VectorForm.of(type).hasExtra() ? rows : 0);
      byte[] text = new byte[Objects.checkIndex(in.getInt(), bytes.length)];
      in.get(text);
      columns[id] = new Vector(type, values, extras, text, nulls);
    }
    return new Batch(rows, columns.length, id -> columns[id], null).materialized();
  }

  /** Without the text of rows that it does not have. */
  private static Vector compact(Vector column, int rows) {
    long spanned = column.spannedBytes();
    if (!column.form().hasBytes() || spanned >= column.bytes().length) {
      return column;
    }
    Vector copy = new Vector(column.type(), rows, (int) spanned);
    for (int row = 0; row < rows; row++) {
      copy.addFrom(column, row);
    }
    return copy;
  }

  private static int textBytes(Vector column) {
    return column.form().hasBytes() ? column.bytes().length : 0;
  }

  private static void put(ByteBuffer out, long[] values, int count) {
    out.asLongBuffer().put(values, 0, count);
    out.position(out.position() + Long.BYTES * count);
  }

  private static long[] longs(ByteBuffer in, int count) {
    long[] values = new long[count];
    in.asLongBuffer().get(values);
    in.position(in.position() + Long.BYTES * count);
    return values;
  }
}
