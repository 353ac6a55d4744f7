package dev.loadline.processor.dataset;

import dev.loadline.store.Row;
import org.jspecify.annotations.Nullable;

/** Computes a column from a source record, which {@link Channel} describes. */
@FunctionalInterface
public interface Calculator {

  @Nullable Object calculate(Row record, ChannelContext context) throws Exception;
}
