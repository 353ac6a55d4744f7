package dev.loadline.processor.dataset;

import dev.loadline.store.Row;
import java.util.List;

/** Turns a source record into any number of rows for the channel's table. */
@FunctionalInterface
public interface Publisher {

  /**
   * The record's rows. Columns that they lack are filled from the scope, or are null.
   *
   * @param record as {@link Channel} describes it, with the calculated columns too
   */
  List<Row> publish(Row record, ChannelContext context) throws Exception;
}
