package dev.loadline.connectors.internal.parquet;

import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.LayerKind;
import dev.hardwood.reader.Validity;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One column's values in one batch. */
final class Slice {

  /** Of the structs and the list around the values, each by row. */
  private final List<Validity> containers = new ArrayList<>();

  private final Validity leaves;
  private final IntFunction<Object> values;

  /** Where each row's list starts among the values; null if rows have single values. */
  private final int @Nullable [] offsets;

  Slice(ColumnReader reader, Field.Stored field) {
    int layers = reader.getLayerCount();
    for (int layer = 0; layer < layers; layer++) {
      if (reader.getLayerValidity(layer).hasNulls()) {
        containers.add(reader.getLayerValidity(layer));
      }
    }
    if (field.isList() && (layers == 0 || reader.getLayerKind(layers - 1) != LayerKind.REPEATED)) {
      throw new IllegalStateException("a list has no offsets");
    }
    offsets = field.isList() ? reader.getLayerOffsets(layers - 1) : null;
    leaves = reader.getLeafValidity();
    values = field.meaning().values(reader);
  }

  /** As {@link Meaning} gives it; a list is a {@link List}, which may hold nulls. */
  @Nullable Object get(int row) {
    for (Validity container : containers) {
      if (container.isNull(row)) {
        return null;
      }
    }
    if (offsets == null) {
      return leaf(row);
    }
    List<@Nullable Object> list = new ArrayList<>();
    for (int at = offsets[row]; at < offsets[row + 1]; at++) {
      list.add(leaf(at));
    }
    return list;
  }

  private @Nullable Object leaf(int at) {
    return leaves.isNull(at) ? null : values.apply(at);
  }
}
