package dev.loadline.processor.dataset;

import dev.loadline.store.Row;

/** Tests a source record, which {@link Channel} describes. */
@FunctionalInterface
public interface RowFilter {

  boolean test(Row record, ChannelContext context) throws Exception;
}
