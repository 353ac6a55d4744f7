package dev.loadline.sql.internal.incremental;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.builtin.DatasetOutline;
import dev.loadline.processor.internal.dataset.builtin.Described;
import dev.loadline.processor.internal.dataset.builtin.Stateful;
import dev.loadline.processor.internal.dataset.builtin.TriggerTables.Version;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.processor.trigger.Transaction;
import dev.loadline.sql.internal.operator.Operator;
import dev.loadline.sql.internal.operator.OperatorCompiler;
import dev.loadline.sql.internal.operator.ResultRows;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.jspecify.annotations.Nullable;

/**
 * Fails the operation if a statement returns rows. Once it has passed on the whole input, only what
 * changes can make it fail.
 */
public final class Assertion implements DataOperationTrigger, Stateful, Described {

  private static final int ROWS_SHOWN = 5;

  private final String name;
  private final String text;
  private final Set<String> inputs;
  private final ResultRows results;
  private final Operator plan;
  private final boolean readsTheTime;
  private final Locality locality;
  private final Maintenance maintenance;
  private final List<Encoding> columns;
  private final TriggerState state;

  private Assertion(String name, String text, Definition dataset) {
    this.name = name;
    this.text = text;
    Statement statement = Statement.plan(text, dataset.tables().values());
    inputs = statement.tables().keySet();
    results = new ResultRows(statement);
    plan = OperatorCompiler.compile(statement);
    readsTheTime = statement.clock().isPresent();
    locality = Locality.best(localities(statement, statement.plan()), each -> each);
    locality.requireFitsSegments(dataset, false);
    maintenance =
        new Maintenance(locality, readsTheTime ? null : DeltaPlanner.plan(statement).orElse(null));
    columns = Encoding.ofFields(statement.plan().getRowType());
    state = new TriggerState(name, statement, fingerprint());
  }

  /** Throws a {@link DatasetException} for a wrong statement. */
  public static DataOperationTrigger bind(String name, String text, Definition dataset) {
    return TriggerFiring.planning(name, "assert", () -> new Assertion(name, text, dataset));
  }

  /**
   * The result need not show the partition column, so that is looked for before the last steps that
   * work row by row. Columns with its name come first, as their obstacles say the most.
   */
  private static List<Locality> localities(Statement statement, RelNode step) {
    if (step instanceof Filter
        || (step instanceof Project project && !project.containsOver())
        || (step instanceof Sort sort && sort.fetch == null && sort.offset == null)) {
      return localities(statement, step.getInput(0));
    }
    List<String> partitionColumns =
        statement.tables().values().stream()
            .flatMap(table -> table.partitionBy().stream())
            .toList();
    List<Locality> localities = new ArrayList<>();
    List<RelDataTypeField> fields = step.getRowType().getFieldList();
    Stream.concat(
            fields.stream().filter(field -> partitionColumns.contains(field.getName())),
            fields.reversed().stream())
        .forEach(field -> localities.add(Locality.of(statement, step, field.getIndex())));
    localities.add(Locality.none(statement, "it aggregates over all partitions"));
    return localities;
  }

  @Override
  public void run(Transaction transaction, OperationContext context) {
    TriggerFiring.run(name, transaction, context, this::check);
  }

  private void check(TriggerFiring firing) {
    List<String> shown = new ArrayList<>();
    AtomicLong found = new AtomicLong();
    Consumer<List<Batches>> note =
        parts ->
            firing
                .inOrder(parts, IntStream.range(0, columns.size()).toArray())
                .forEach(
                    rows -> {
                      for (int row = 0; row < rows.size() && shown.size() < ROWS_SHOWN; row++) {
                        shown.add(describe(rows, row));
                      }
                      found.addAndGet(rows.size());
                    });
    // It had no rows, so the added ones are all that it has.
    maintenance.follow(
        firing,
        readsTheTime || state.startsAfresh(firing),
        delta -> note.accept(delta.added()),
        slices ->
            slices.forEach(
                slice ->
                    firing.inScope(
                        () ->
                            note.accept(
                                plan.open(
                                    firing.newRun(
                                        Version.AFTER,
                                        tables -> locality.within(slice, tables)))))));
    if (found.get() > 0) {
      throw new LoadException(
          ErrorCode.ASSERTION_FAILED,
          "Assertion %s found %s: %s. Nothing was changed. Correct the data, and send the command again."
              .formatted(name, count(found.get()), String.join(", ", shown)));
    }
  }

  private static String count(long rows) {
    if (rows > ROWS_SHOWN) {
      return rows + " rows, of which the first " + ROWS_SHOWN + " are";
    }
    return rows == 1 ? "1 row" : rows + " rows";
  }

  private String describe(Batch rows, int place) {
    @Nullable Object[] values = new Object[columns.size()];
    Arrays.setAll(values, i -> columns.get(i).get(rows.column(i), place));
    Row row = results.row(values);
    return row.columns().stream()
        .map(
            column -> Names.printable(Names.shortened(column + "=" + Values.text(row.get(column)))))
        .collect(Collectors.joining(", ", "{", "}"));
  }

  @Override
  public Set<String> inputs() {
    return inputs;
  }

  @Override
  public Set<String> outputs() {
    return Set.of();
  }

  @Override
  public Table state() {
    return state.table();
  }

  @Override
  public String strategy(DatasetOutline dataset) {
    return readsTheTime ? "everything: it reads the current time" : maintenance.strategy();
  }

  @Override
  public String fingerprint() {
    return "assert " + text;
  }
}
