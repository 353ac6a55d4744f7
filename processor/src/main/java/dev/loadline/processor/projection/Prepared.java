package dev.loadline.processor.projection;

import dev.loadline.store.Table;
import java.util.List;

/** A projection's handler that wants to know the tables before their first change. */
@FunctionalInterface
public interface Prepared {
  /**
   * Called once as a node starts, before any claim. It must not wait or fail: connect to other
   * systems in {@code onSegmentClaimed}, which is tried again.
   *
   * @param tables those that publish their changes
   */
  void prepare(String dataset, String projection, List<Table> tables);
}
