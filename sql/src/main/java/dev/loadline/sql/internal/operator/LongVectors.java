package dev.loadline.sql.internal.operator;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import java.util.List;

/** Makes vectors with more rows than a batch has. */
final class LongVectors {

  private LongVectors() {}

  /** One after the other, with all of their bytes, so that rows which shared text still do. */
  static Vector concat(List<Vector> parts, ColumnType type) {
    if (parts.size() == 1) {
      return parts.getFirst();
    }
    VectorForm form = VectorForm.of(type);
    int size = parts.stream().mapToInt(Vector::size).sum();
    long[] values = new long[size];
    long[] extras = new long[form.hasExtra() ? size : 0];
    byte[] bytes = new byte[parts.stream().mapToInt(part -> part.bytes().length).sum()];
    boolean[] nulls = null;
    int row = 0;
    int at = 0;
    for (Vector part : parts) {
      System.arraycopy(part.values(), 0, values, row, part.size());
      if (form.hasExtra()) {
        System.arraycopy(part.extras(), 0, extras, row, part.size());
      }
      if (part.nulls() != null) {
        nulls = nulls == null ? new boolean[size] : nulls;
        System.arraycopy(part.nulls(), 0, nulls, row, part.size());
      }
      if (form.hasBytes()) {
        System.arraycopy(part.bytes(), 0, bytes, at, part.bytes().length);
        for (int i = row; i < row + part.size(); i++) {
          values[i] += Vector.span(at, at);
        }
        at += part.bytes().length;
      }
      row += part.size();
    }
    return new Vector(type, values, extras, bytes, nulls);
  }
}
