package dev.loadline.processor.internal.dataset;

import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.internal.dataset.builtin.ReadsColumns;
import dev.loadline.processor.internal.expression.BatchExpression;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import java.util.stream.Stream;

/** The parts of a channel that see whole records. */
public final class ChannelCode {

  private ChannelCode() {}

  /** Whether the channel has code that does not tell which columns it reads. */
  public static boolean mayReadAnyField(Channel channel) {
    return channel.publisher().isPresent()
        || Stream.of(
                channel.where().stream(),
                channel.deleteWhere().stream(),
                channel.calculators().values().stream())
            .flatMap(parts -> parts)
            .anyMatch(part -> !(part instanceof ReadsColumns));
  }

  /** Whether it makes the same of a record in every operation with the same scope. */
  public static boolean isPure(Channel channel, Table table) {
    return channel.publisher().isEmpty()
        && Stream.concat(channel.where().stream(), channel.deleteWhere().stream())
            .allMatch(filter -> isPure(filter, table, ColumnType.BOOLEAN))
        && channel.calculators().entrySet().stream()
            .allMatch(each -> isPure(each.getValue(), table, table.column(each.getKey()).type()));
  }

  private static boolean isPure(Object code, Table table, ColumnType result) {
    return code instanceof BatchExpression expression
        && expression.takes(table, result)
        && !expression.readsTheTime();
  }

  /** Whether the channel has a filter, a calculator or a publisher. */
  public static boolean isIn(Channel channel) {
    return channel.where().isPresent()
        || channel.deleteWhere().isPresent()
        || channel.publisher().isPresent()
        || !channel.calculators().isEmpty();
  }
}
