package dev.loadline.store.internal.aggregate;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import dev.loadline.store.internal.value.Values;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A value or null for each group. */
final class GroupCells {
  private static final int BYTES_PER_TEXT = 24;
  private static final byte[] EMPTY = {};

  private final ColumnType type;
  private final VectorForm form;
  private long[] values = {};
  private long[] extras = {};
  private byte[] @Nullable [] texts = {};
  private boolean[] present = {};
  private long textBytes;

  GroupCells(ColumnType type) {
    this.type = type;
    form = VectorForm.of(type);
  }

  void grow(int groups) {
    if (groups > present.length) {
      int length = GroupCounts.capacity(present.length, groups);
      present = Arrays.copyOf(present, length);
      values = Arrays.copyOf(values, length);
      extras = Arrays.copyOf(extras, form.hasExtra() ? length : 0);
      texts = Arrays.copyOf(texts, form.hasBytes() ? length : 0);
    }
  }

  boolean has(int group) {
    return present[group];
  }

  void clear(int group) {
    present[group] = false;
    if (form.hasBytes()) {
      setText(group, EMPTY);
    }
  }

  void set(int group, Vector from, int row) {
    long value = from.values()[row];
    present[group] = !from.isNull(row);
    values[group] = value;
    if (form.hasExtra()) {
      extras[group] = from.extras()[row];
    } else if (form.hasBytes() && present[group]) {
      setText(group, Arrays.copyOfRange(from.bytes(), Vector.start(value), Vector.end(value)));
    }
  }

  private void setText(int group, byte[] text) {
    textBytes += text.length - textOf(group).length;
    texts[group] = text;
  }

  private byte[] textOf(int group) {
    return Objects.requireNonNullElse(texts[group], EMPTY);
  }

  /** Compares a row with the group's value. Neither is null, and -0.0 comes before 0.0. */
  int compare(Vector rows, int row, int group) {
    long value = rows.values()[row];
    if (form == VectorForm.INTEGER) {
      return Long.compare(value, values[group]);
    }
    return form == VectorForm.REAL
        ? Double.compare(Double.longBitsToDouble(value), Double.longBitsToDouble(values[group]))
        : compareLarger(rows, row, group);
  }

  private int compareLarger(Vector rows, int row, int group) {
    long value = rows.values()[row];
    if (form == VectorForm.TEXT) {
      byte[] text = textOf(group);
      return Arrays.compareUnsigned(
          rows.bytes(), Vector.start(value), Vector.end(value), text, 0, text.length);
    }
    if (form == VectorForm.ARRAY) {
      return Values.compare(rows.get(row), vector(group, group + 1).get(0));
    }
    int byExtras = Long.compare(rows.extras()[row], extras[group]);
    if (form == VectorForm.WIDE) {
      return byExtras != 0 ? byExtras : Long.compareUnsigned(value, values[group]);
    }
    return value != values[group] ? Long.compare(value, values[group]) : byExtras;
  }

  void write(int group, Vector out) {
    if (!present[group]) {
      out.addNull();
    } else if (form.hasBytes()) {
      out.text(textOf(group), 0, textOf(group).length);
    } else {
      out.integer(values[group]);
      if (form.hasExtra()) {
        out.extras()[out.size() - 1] = extras[group];
      }
    }
  }

  Vector vector(int from, int to) {
    Vector vector = new Vector(type, to - from);
    for (int group = from; group < to; group++) {
      write(group, vector);
    }
    return vector;
  }

  long heapBytes() {
    return 128
        + 9L * values.length
        + 8L * extras.length
        + (long) BYTES_PER_TEXT * texts.length
        + textBytes;
  }
}
