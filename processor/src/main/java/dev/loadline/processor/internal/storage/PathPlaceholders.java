package dev.loadline.processor.internal.storage;

import dev.loadline.store.ColumnType;
import java.util.Map;
import java.util.function.Function;

/** A source of files whose paths hold values. */
public interface PathPlaceholders {
  /** What a file's path says of the placeholders. Empty if it is no file of this source. */
  Map<String, Object> valuesIn(String file, Function<String, ColumnType> types);
}
