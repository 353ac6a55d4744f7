package dev.loadline.sql.internal.scalar;

import org.jspecify.annotations.Nullable;

/** A compiled expression. It holds no state, so any thread may use it. */
public interface Scalar {

  @Nullable Object evaluate(@Nullable Object[] row, Evaluation evaluation);

  /** Whether it is true: neither false nor null. */
  default boolean holds(@Nullable Object[] row, Evaluation evaluation) {
    return evaluate(row, evaluation) instanceof Boolean truth && truth;
  }
}
