package dev.loadline.processor.internal.dataset;

import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.internal.dataset.builtin.ReadsColumns;
import dev.loadline.processor.internal.expression.BatchExpression;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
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
    return hasOnlyExpressions(channel, table, expression -> !expression.readsTheTime());
  }

  /** Whether some of its code has to see each record in its turn. */
  public static boolean hasJava(Channel channel, Table table) {
    return !hasOnlyExpressions(channel, table, any -> true);
  }

  private static boolean hasOnlyExpressions(
      Channel channel, Table table, Predicate<BatchExpression> test) {
    BiPredicate<Object, ColumnType> passes =
        (code, result) ->
            code instanceof BatchExpression expression
                && expression.takes(table, result)
                && test.test(expression);
    return channel.publisher().isEmpty()
        && Stream.concat(channel.where().stream(), channel.deleteWhere().stream())
            .allMatch(filter -> passes.test(filter, ColumnType.BOOLEAN))
        && channel.calculators().entrySet().stream()
            .allMatch(each -> passes.test(each.getValue(), table.column(each.getKey()).type()));
  }

  /** Whether the channel has a filter, a calculator or a publisher. */
  public static boolean isIn(Channel channel) {
    return channel.where().isPresent()
        || channel.deleteWhere().isPresent()
        || channel.publisher().isPresent()
        || !channel.calculators().isEmpty();
  }
}
