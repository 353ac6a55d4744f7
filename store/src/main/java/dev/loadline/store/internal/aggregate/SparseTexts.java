package dev.loadline.store.internal.aggregate;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjIntConsumer;

/** The part of a state that few groups have, as text. It is empty for the others. */
final class SparseTexts {
  private SparseTexts() {}

  static Vector of(Map<Integer, ?> byGroup, int from, int to) {
    if (byGroup.isEmpty()) {
      return new Vector(ColumnType.STRING, new long[to - from], null, null, null);
    }
    Vector texts = new Vector(ColumnType.STRING, to - from);
    for (int group = from; group < to; group++) {
      texts.value(Objects.toString(byGroup.get(group), ""));
    }
    return texts;
  }

  static void forEach(Vector texts, ObjIntConsumer<String> action) {
    for (int row = 0; row < texts.size() && texts.bytes().length > 0; row++) {
      if (texts.get(row) instanceof String text && !text.isEmpty()) {
        action.accept(text, row);
      }
    }
  }
}
