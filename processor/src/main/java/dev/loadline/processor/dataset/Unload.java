package dev.loadline.processor.dataset;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.store.Condition;
import java.util.function.Function;

/** Which rows of a channel's table an unload, or a replace, removes. */
public sealed interface Unload {

  /** The rows that the function's condition selects, in place of those that match the scope. */
  static Unload where(Function<OperationContext, Condition> condition) {
    return new Where(condition);
  }

  /** The choices that need no condition. */
  enum Rows implements Unload {
    /** The rows that match the scope. */
    SCOPE,
    ALL,
    NONE
  }

  /** See {@link #where}. */
  record Where(Function<OperationContext, Condition> condition) implements Unload {}
}
