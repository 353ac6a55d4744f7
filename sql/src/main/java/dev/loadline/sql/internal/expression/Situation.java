package dev.loadline.sql.internal.expression;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.dataset.ChannelContext;
import dev.loadline.store.Row;
import java.util.Optional;

/**
 * All that one evaluation may look at.
 *
 * @param before the stored row that {@code row} is about to overwrite
 * @param file the file that {@code row} came from
 */
record Situation(Row row, Optional<Row> before, Optional<String> file, OperationContext operation) {

  static Situation of(Row record, ChannelContext context) {
    return new Situation(record, Optional.empty(), context.file(), context.operation());
  }

  static Situation of(Row row, OperationContext operation) {
    return new Situation(row, Optional.empty(), Optional.empty(), operation);
  }
}
