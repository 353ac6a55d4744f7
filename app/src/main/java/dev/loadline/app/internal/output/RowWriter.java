package dev.loadline.app.internal.output;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints rows as they come, in bounded memory. */
public interface RowWriter {

  /** Takes one value for each column. */
  void write(List<@Nullable Object> row);

  /** Prints whatever was held back. */
  default void finish() {}
}
