package dev.loadline.store.internal.batch;

import dev.loadline.store.Column;
import dev.loadline.store.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some columns of one row after another, as vectors. It copies nothing of a {@link BatchRow}. */
public final class RowVectors {
  private final List<Column> columns;
  private final Vector[] vectors;
  private @Nullable Batch batch;

  public RowVectors(List<Column> columns) {
    this.columns = columns;
    vectors = new Vector[columns.size()];
  }

  /** Gives the row's place in the vectors. */
  @SuppressWarnings("ReferenceEquality")
  public int moveTo(Row row) {
    if (!(row instanceof BatchRow own)) {
      batch = null;
      for (int i = 0; i < vectors.length; i++) {
        vectors[i] = new Vector(columns.get(i).type(), 1);
        vectors[i].value(row.get(columns.get(i).name()));
      }
      return 0;
    }
    if (own.batch() != batch) {
      for (int i = 0; i < vectors.length; i++) {
        vectors[i] = own.column(columns.get(i).name());
      }
      batch = own.batch();
    }
    return own.place();
  }

  public int width() {
    return vectors.length;
  }

  public Vector column(int index) {
    return vectors[index];
  }
}
