package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.Scope;
import dev.loadline.store.Column;
import dev.loadline.store.internal.batch.SortOrder;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the scope and a source's name say of a table's columns: values to fill in, bounds to hold.
 * The name is a file's path, or has the arguments of one run of a query.
 */
final class ScopeBounds {

  private record Bound(int column, Scope.Selection allowed, String origin) {

    boolean holds(Vector values, int row) {
      Object value = values.get(row);
      return value != null && allowed.contains(value);
    }
  }

  private final TableLayout table;
  private final List<Bound> bounds = new ArrayList<>();
  private final Map<String, Object> fills = new LinkedHashMap<>();

  ScopeBounds(TableLayout table, Scope scope, Map<String, Object> pathValues) {
    this.table = table;
    for (Column column : table.columnsById()) {
      String name = column.name();
      Object fromPath = pathValues.get(name);
      scope.selection(name).ifPresent(allowed -> add(name, allowed, "the scope"));
      if (fromPath != null) {
        Scope.Selection only = new Scope.AnyOf(List.of(fromPath)).as(column.type());
        if (!scope.selection(name).equals(Optional.of(only))) {
          add(name, only, "the source's name");
        }
      } else if (pathValues.containsKey(name)) {
        fills.put(name, null);
      }
    }
  }

  private void add(String column, Scope.Selection allowed, String origin) {
    if (allowed instanceof Scope.AnyOf(List<Object> values) && values.size() == 1) {
      fills.put(column, values.getFirst());
    }
    bounds.add(new Bound(table.idOf(column), allowed, origin));
  }

  /** The one value that each of these columns has, for sources that lack it. */
  Map<String, Object> fills() {
    return fills;
  }

  /** Whether all of these rows keep all bounds, in every column. */
  boolean surelyHold(Vector[] columns, int[] rows, int count) {
    for (Bound bound : bounds) {
      Vector values = columns[bound.column];
      int distinct = count > 0 && isConstant(values) ? 1 : count;
      for (int i = 0; i < distinct; i++) {
        if ((i == 0 || !isSame(values, rows[i], rows[i - 1])) && !bound.holds(values, rows[i])) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean isConstant(Vector column) {
    long[] values = column.values();
    return column.nulls() == null
        && !column.form().hasExtra()
        && Arrays.equals(values, 1, column.size(), values, 0, column.size() - 1);
  }

  private static boolean isSame(Vector values, int row, int good) {
    if (values.isNull(row)) {
      return false;
    }
    return (values.values()[row] == values.values()[good] && !values.form().hasExtra())
        || (values.form() != VectorForm.ARRAY && SortOrder.compare(values, row, values, good) == 0);
  }

  /** The failure, with no place yet, if one of the row's first columns contradicts a bound. */
  @Nullable LoadException errorOf(Vector[] columns, int row, int firstColumns) {
    for (Bound bound : bounds) {
      if (bound.column < firstColumns && !bound.holds(columns[bound.column], row)) {
        Object value = columns[bound.column].get(row);
        String column = table.columnsById().get(bound.column).name();
        String text = value == null ? "" : Names.shortened(Values.text(value));
        String message =
            "%s is %s, but %s says %s. Nothing was loaded. Fix the row, or change the scope."
                .formatted(
                    column,
                    value == null ? "empty" : Names.quote(text),
                    bound.origin,
                    Scope.EMPTY.with(column, bound.allowed));
        return new LoadException(
            LoadError.of(ErrorCode.OUT_OF_SCOPE, message).inCell(column, text));
      }
    }
    return null;
  }
}
