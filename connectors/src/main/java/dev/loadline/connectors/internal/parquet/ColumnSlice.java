package dev.loadline.connectors.internal.parquet;

import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.LayerKind;
import dev.hardwood.reader.Validity;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One column's values in one batch. Any thread may read it. */
final class ColumnSlice {

  private final ColumnMeaning meaning;
  private final LeafValues leaves;
  private final Validity leafValidity;

  /** Null if no row is null. */
  private boolean @Nullable [] nulls;

  /** Where each row's list starts among the leaves; null if rows have single values. */
  private final int @Nullable [] offsets;

  ColumnSlice(ColumnReader reader, ParquetField.Stored field) {
    int layers = reader.getLayerCount();
    if (field.isList() && (layers == 0 || reader.getLayerKind(layers - 1) != LayerKind.REPEATED)) {
      throw new IllegalStateException("a list has no offsets");
    }
    meaning = field.meaning();
    offsets = field.isList() ? reader.getLayerOffsets(layers - 1) : null;
    leafValidity = reader.getLeafValidity();
    leaves = new LeafValues(reader);
    for (int layer = 0; layer < layers; layer++) {
      addNulls(reader.getLayerValidity(layer), reader.getRecordCount());
    }
    if (offsets == null) {
      addNulls(leafValidity, reader.getRecordCount());
    }
  }

  LeafValues leaves() {
    return leaves;
  }

  /** Whether the row's value, or a struct around it, is null. */
  boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  boolean @Nullable [] nulls() {
    return nulls;
  }

  /** The first leaf of a row's list, which is also the end of the list before it. */
  int listStart(int row) {
    return Objects.requireNonNull(offsets)[row];
  }

  boolean hasNullElement(int row) {
    return leafValidity.nextNull(listStart(row), listStart(row + 1)) >= 0;
  }

  /** As {@link ColumnMeaning} gives it; a list is a {@link List}, which may hold nulls. */
  @Nullable Object get(int row) {
    if (isNull(row)) {
      return null;
    }
    if (offsets == null) {
      return meaning.decoder().value(leaves, row);
    }
    List<@Nullable Object> list = new ArrayList<>();
    for (int at = offsets[row]; at < offsets[row + 1]; at++) {
      list.add(leafValidity.isNull(at) ? null : meaning.decoder().value(leaves, at));
    }
    return list;
  }

  private void addNulls(Validity validity, int rows) {
    for (int row = validity.nextNull(0, rows); row >= 0; row = validity.nextNull(row + 1, rows)) {
      nulls = nulls == null ? new boolean[rows] : nulls;
      nulls[row] = true;
    }
  }
}
