package dev.loadline.sql.internal.operator;

import dev.loadline.store.internal.batch.Batches;
import java.util.List;

/** A compiled step of a plan. It holds no state, so any number of runs may use it at once. */
public interface Operator {
  /**
   * The step's rows, as parts that follow one another. A step that needs all of its input reads it
   * here. Different threads may then pull different parts at once, but neither the rows nor their
   * order depend on that.
   *
   * <p>A batch has a column for each of the step's, in its {@link Encoding}. Only those that the
   * step was compiled for may be asked for.
   */
  List<Batches> open(Execution run);

  /** The same, for a reader that has no use for the rows that a hint rules out. */
  default List<Batches> open(Execution run, List<ScanHint> hints) {
    return open(run);
  }
}
