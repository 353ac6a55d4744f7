package dev.loadline.processor.internal.trigger;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.internal.request.UserCode;
import dev.loadline.processor.trigger.RowTrigger;
import dev.loadline.store.Row;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.Change;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Passes the rows of an operation's writes through their tables' row triggers. */
public record RowTriggerRun(
    Map<String, RowTrigger> byTable, StoreTransaction operation, OperationContext context) {

  /** The change with its rows edited; the same object where the table has no row trigger. */
  public Change edited(Change change) {
    String table = operation.catalog().layout(change.partition().table()).table().name();
    RowTrigger trigger = byTable.get(table);
    if (trigger == null || !(change instanceof Change.Write write)) {
      return change;
    }
    try {
      Set<String> columns = trigger.columns();
      return operation.edited(
          write, (before, incoming) -> edit(trigger, columns, before, incoming));
    } catch (Throwable thrown) {
      throw UserCode.failure(ErrorCode.TRIGGER_FAILED, "The row trigger of " + table, thrown);
    }
  }

  private Row edit(RowTrigger trigger, Set<String> columns, Optional<Row> before, Row incoming) {
    List<String> differing =
        before.map(stored -> differingColumns(stored, incoming)).orElse(List.of());
    if (before.isEmpty() || !columns.containsAll(differing)) {
      return apply(trigger, columns, before, incoming);
    }
    Row stored = before.get();
    if (differing.stream().allMatch(incoming::isNull)) {
      return stored;
    }
    // The source has values of its own for the trigger's columns. They are news if they alter what
    // the trigger makes of the row.
    Row edited = apply(trigger, columns, before, incoming);
    return edited.equals(apply(trigger, columns, before, stored)) ? stored : edited;
  }

  private Row apply(RowTrigger trigger, Set<String> columns, Optional<Row> before, Row incoming) {
    Row edited = trigger.onWrite(before, incoming, context);
    Map<String, @Nullable Object> values = incoming.toMap();
    columns.forEach(column -> values.put(column, edited.get(column)));
    return Row.from(values);
  }

  private static List<String> differingColumns(Row stored, Row incoming) {
    return incoming.columns().stream()
        .filter(column -> !Objects.deepEquals(incoming.get(column), stored.get(column)))
        .toList();
  }
}
