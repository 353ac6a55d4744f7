package dev.loadline.sql.internal.operator;

import org.jspecify.annotations.Nullable;

/**
 * A step of a plan that works a row at a time. It holds no state, so any number of runs may use it
 * at once.
 */
interface RowOperator {

  /** Takes rows, which nobody changes afterwards. */
  interface Sink {
    /** Returns whether it wants more. */
    boolean accept(@Nullable Object[] row);
  }

  /** Returns false if the sink stopped it. */
  boolean push(Execution run, Sink sink);
}
