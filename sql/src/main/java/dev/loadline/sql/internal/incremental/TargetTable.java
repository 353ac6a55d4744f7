package dev.loadline.sql.internal.incremental;

import dev.loadline.sql.internal.plan.Errors;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.plan.Types;
import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.sql.internal.scalar.Casts;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.sql.internal.scalar.Evaluation;
import dev.loadline.sql.internal.scalar.RowSelection;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Condition;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.transaction.DuplicateKeyException;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** The table that a statement fills, and the way from the statement's rows to the table's. */
final class TargetTable {

  private static final Set<ColumnType.Kind> EXACT =
      EnumSet.of(ColumnType.Kind.INT, ColumnType.Kind.LONG, ColumnType.Kind.DECIMAL);

  private final Table table;
  private final List<Statement.Output> outputs;

  /** The table's column for each of the statement's. */
  private final List<Column> columns = new ArrayList<>();

  /** For each of the statement's columns, its values in the type of the table's. */
  private final List<BatchScalar> conversions = new ArrayList<>();

  /**
   * Throws a {@link StatementException} if the statement's columns do not fit the table's.
   *
   * @param stamped the columns that the table's onWrite sets
   */
  TargetTable(Statement statement, Table table, Set<String> stamped) {
    this.table = table;
    outputs = statement.outputs();
    outputs.forEach(output -> columns.add(columnFor(output, stamped)));
    RexBuilder rex = statement.plan().getCluster().getRexBuilder();
    for (int i = 0; i < outputs.size(); i++) {
      conversions.add(
          new BatchScalar(rex, new RexInputRef(i, outputs.get(i).type()), columns.get(i).type()));
    }
    for (Column column : table.columns()) {
      if (!columns.contains(column) && !stamped.contains(column.name())) {
        throw new StatementException(
            "The statement has no column for %s.%s. Select one with that name%s."
                .formatted(
                    table,
                    column.name(),
                    column.nullable() ? ", if only NULL AS " + column.name() : ""));
      }
    }
  }

  private Column columnFor(Statement.Output output, Set<String> stamped) {
    Column column =
        table.columns().stream()
            .filter(candidate -> Names.fold(candidate.name()).equals(Names.fold(output.name())))
            .findFirst()
            .orElseThrow(
                () ->
                    Errors.at(
                        output.place(),
                        "Table %s has no column %s for this result. Name it with AS.%s"
                            .formatted(
                                table,
                                Names.quote(output.name()),
                                Names.hint(output.name(), table.columnNames()))));
    if (columns.contains(column)) {
      throw Errors.at(output.place(), "The statement has two columns named " + column.name() + ".");
    }
    if (stamped.contains(column.name())) {
      throw Errors.at(
          output.place(),
          "%s.%s is set by onWrite, so leave it out.".formatted(table, column.name()));
    }
    if (!fits(output.type(), column)) {
      throw Errors.at(
          output.place(),
          "This has the type %s, but %s.%s has the type %s. Change the column, or CAST the result."
              .formatted(Types.describe(output.type()), table, column.name(), column.type()));
    }
    return column;
  }

  /** Exact numbers go into any numeric column that holds their values, which only the rows tell. */
  private static boolean fits(RelDataType type, Column column) {
    ColumnType.Kind to = column.type().kind();
    return Types.columnType(type)
        .map(ColumnType::kind)
        .map(
            from ->
                from == to
                    || (EXACT.contains(from)
                        && (EXACT.contains(to) || to == ColumnType.Kind.DOUBLE)))
        .orElse(SqlTypeUtil.isNull(type) && column.nullable());
  }

  Table table() {
    return table;
  }

  /** The place among the statement's columns of one that is not set by onWrite. */
  int indexOf(String column) {
    return columns.indexOf(table.column(column));
  }

  /** Follows a change of the statement's rows. */
  void apply(TriggerFiring firing, Delta delta) {
    KeySet region = delta.region();
    Column column = region == null ? null : columns.get(delta.regionColumn());
    if (region != null
        && column != null
        && table.key().contains(column.name())
        && Types.columnType(outputs.get(delta.regionColumn()).type())
            .equals(Optional.of(column.type()))) {
      replace(
          firing,
          Condition.in(column.name(), region.values(delta.regionColumn(), column.type())),
          delta.added());
      return;
    }
    write(
        () ->
            firing
                .tables()
                .exchange(
                    table.name(),
                    stored(firing, delta.removed()),
                    () -> stored(firing, delta.added())));
  }

  /** Puts the statement's rows in the place of those selected. */
  void replace(TriggerFiring firing, Condition stale, List<Batches> rows) {
    write(() -> firing.tables().replace(table.name(), stale, stored(firing, rows)));
  }

  private void write(Runnable write) {
    try {
      write.run();
    } catch (DuplicateKeyException e) {
      throw new StatementException(
          "The result has two rows with the key %s of %s. Group by the key, or widen it."
              .formatted(
                  table.key().stream()
                      .map(column -> column + "=" + Names.quote(Values.text(e.row().get(column))))
                      .collect(Collectors.joining(", ")),
                  table));
    }
  }

  /** The statement's rows as the table stores them, converted on all cores. */
  private Batches stored(TriggerFiring firing, List<Batches> parts) {
    TableLayout layout = firing.tables().layout(table.name());
    int[] ids = new int[layout.types().size()];
    Arrays.setAll(ids, id -> id);
    List<Batches> converted = new ArrayList<>(parts.size());
    for (Batches part : parts) {
      Evaluation evaluation = firing.sharedRun().newEvaluation();
      converted.add(part.map(rows -> stored(rows, layout, evaluation)));
    }
    return firing.inOrder(converted, ids);
  }

  /** Throws a {@link StatementException} for the first row of which something would be lost. */
  private Batch stored(Batch rows, TableLayout layout, Evaluation evaluation) {
    Vector[] cells = new Vector[layout.types().size()];
    int firstBad = rows.size();
    for (int i = 0; i < columns.size(); i++) {
      BatchScalar.Results results =
          conversions.get(i).evaluate(rows, RowSelection.all(rows.size()), evaluation);
      firstBad =
          results.failures().isEmpty()
              ? firstBad
              : Math.min(firstBad, results.failures().firstKey());
      Vector values = results.values();
      for (int row = 0;
          row < firstBad && !columns.get(i).nullable() && values.nulls() != null;
          row++) {
        firstBad = values.isNull(row) ? row : firstBad;
      }
      cells[layout.idOf(columns.get(i).name())] = values;
    }
    if (firstBad < rows.size()) {
      refuse(rows, firstBad);
    }
    Arrays.setAll(
        cells,
        id ->
            cells[id] != null
                ? cells[id]
                : Vector.constant(layout.types().get(id), null, rows.size()));
    return Batch.of(cells, null).detached();
  }

  private void refuse(Batch rows, int row) {
    @Nullable Object[] values = new Object[columns.size()];
    Arrays.setAll(values, i -> Encoding.of(outputs.get(i).type()).get(rows.column(i), row));
    IntStream.range(0, values.length).forEach(i -> check(values, i));
    throw new IllegalStateException("A row was refused for no reason: " + describe(values));
  }

  private void check(@Nullable Object[] values, int index) {
    Column column = columns.get(index);
    Object value = values[index];
    if (value == null && !column.nullable()) {
      throw Errors.at(
          outputs.get(index).place(),
          "%s.%s cannot be null, but is in the result row %s. Filter such rows out, or use COALESCE."
              .formatted(table, column.name(), describe(values)));
    }
    try {
      if (value != null) {
        var unused = Casts.toColumn(value, column.type());
      }
    } catch (BadValueException e) {
      throw Errors.at(
          outputs.get(index).place(),
          "%s.%s cannot hold its result, since %s. Round or CAST it in the statement."
              .formatted(table, column.name(), e.getMessage()));
    }
  }

  private String describe(@Nullable Object[] values) {
    return Names.printable(
        Names.shortened(
            IntStream.range(0, values.length)
                .mapToObj(
                    i -> columns.get(i).name() + "=" + Names.shortened(Values.text(values[i])))
                .collect(Collectors.joining(", ", "{", "}"))));
  }
}
