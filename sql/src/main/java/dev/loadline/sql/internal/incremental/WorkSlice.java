package dev.loadline.sql.internal.incremental;

import dev.loadline.store.Condition;
import java.util.List;

/** A part of a statement's work that can be done alone: all of it, or some partitions. */
sealed interface WorkSlice {
  WorkSlice WHOLE = new Whole();

  /** Selects the slice's rows by a column that holds the partition's value. */
  Condition rows(String column);

  /** Every partition. */
  record Whole() implements WorkSlice {
    @Override
    public Condition rows(String column) {
      return Condition.all();
    }
  }

  /** The partitions with these values. */
  record Partitions(List<Object> values) implements WorkSlice {
    @Override
    public Condition rows(String column) {
      return Condition.in(column, values);
    }
  }
}
