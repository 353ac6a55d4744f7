package dev.loadline.sql.internal.incremental;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.builtin.DatasetOutline;
import dev.loadline.processor.internal.dataset.builtin.Described;
import dev.loadline.processor.internal.dataset.builtin.SelfChecking;
import dev.loadline.processor.internal.dataset.builtin.Stateful;
import dev.loadline.processor.internal.dataset.builtin.TriggerTables.Version;
import dev.loadline.processor.internal.dataset.builtin.Unsealing;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.processor.trigger.RowTrigger;
import dev.loadline.processor.trigger.Transaction;
import dev.loadline.sql.internal.operator.Operator;
import dev.loadline.sql.internal.operator.OperatorCompiler;
import dev.loadline.sql.internal.plan.Errors;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.plan.Types;
import dev.loadline.store.Column;
import dev.loadline.store.Condition;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.value.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Keeps a table equal to a statement. It holds no state itself, so segments may share it. */
public final class Derivation implements DataOperationTrigger, Stateful, SelfChecking, Described {

  /** A key column of the target, and how far the statement keeps its values apart. */
  private record Slicing(String column, Locality locality) {}

  private final String name;
  private final String text;
  private final Set<String> inputs;
  private final TargetTable target;
  private final Operator plan;
  private final Slicing slicing;
  private final Maintenance maintenance;
  private final TriggerState state;

  private Derivation(String name, String text, Table into, Definition dataset) {
    this.name = name;
    this.text = text;
    Statement statement = Statement.plan(text, dataset.tables().values());
    inputs = statement.tables().keySet();
    requireFunctionOfOtherTables(statement, into);
    RowTrigger onWrite = dataset.rowTriggers().get(into.name());
    target = new TargetTable(statement, into, onWrite == null ? Set.of() : onWrite.columns());
    plan = OperatorCompiler.compile(statement);
    slicing = slicing(statement, dataset);
    slicing.locality.requireFitsSegments(dataset, into.partitionBy().isPresent());
    maintenance = new Maintenance(slicing.locality, DeltaPlanner.plan(statement).orElse(null));
    state = new TriggerState(name, statement, fingerprint());
  }

  /** Throws a {@link DatasetException} if the statement cannot fill the table. */
  public static DataOperationTrigger bind(
      String name, String text, String into, Definition dataset) {
    Table table = dataset.tables().get(into);
    if (table == null) {
      throw new DatasetException(
          "There is no table "
              + Names.quote(into)
              + "."
              + Names.hint(into, dataset.tables().keySet()),
          "triggers",
          name,
          "into");
    }
    return TriggerFiring.planning(name, "sql", () -> new Derivation(name, text, table, dataset));
  }

  private static void requireFunctionOfOtherTables(Statement statement, Table into) {
    Optional<SqlParserPos> clock = statement.clock();
    if (clock.isPresent()) {
      throw Errors.at(
          clock.get(),
          "The current time would make the table differ from its statement a moment later. Stamp rows with onWrite instead.");
    }
    if (statement.tables().containsKey(into.name())) {
      throw new StatementException(
          "The statement reads " + into + ", which it fills. Fill another table.");
    }
  }

  private Slicing slicing(Statement statement, Definition dataset) {
    Table table = target.table();
    if (dataset.segments() > 1 && table.partitionBy().isEmpty()) {
      return new Slicing(
          table.key().getFirst(), Locality.none(statement, table + " has no partition column"));
    }
    Stream<String> others = dataset.segments() > 1 ? Stream.empty() : table.key().stream();
    List<Slicing> candidates =
        Stream.concat(table.partitionBy().stream(), others)
            .map(column -> new Slicing(column, locality(statement, table.column(column))))
            .toList();
    return Locality.best(candidates, Slicing::locality);
  }

  private Locality locality(Statement statement, Column column) {
    int index = target.indexOf(column.name());
    return index >= 0
            && Types.columnType(statement.outputs().get(index).type())
                .equals(Optional.of(column.type()))
        ? Locality.of(statement, statement.plan(), index)
        : Locality.none(
            statement, column.name() + " is no input's partition column, with its type");
  }

  @Override
  public void run(Transaction transaction, OperationContext context) {
    TriggerFiring.run(name, transaction, context, this::update);
  }

  private void update(TriggerFiring firing) {
    Unsealing lifted =
        firing
            .unsealing()
            .filter(seals -> target.table().key().contains(seals.column()))
            .orElse(null);
    boolean afresh = state.startsAfresh(firing) || (lifted != null && !isSlicedBy(lifted));
    if (lifted != null && !afresh) {
      replace(firing, maintenance.staleWith(firing, lifted.values()), false);
      return;
    }
    maintenance.follow(
        firing,
        afresh,
        delta -> target.apply(firing, delta),
        slices -> replace(firing, slices, afresh));
  }

  private boolean isSlicedBy(Unsealing lifted) {
    return slicing.column.equals(lifted.column())
        && !slicing.locality.sliced().isEmpty()
        && lifted.values().stream()
            .allMatch(
                value -> value.equals(target.table().column(slicing.column).type().convert(value)));
  }

  private void replace(TriggerFiring firing, List<WorkSlice> slices, boolean afresh) {
    if (slices.contains(WorkSlice.WHOLE)) {
      target.replace(firing, Condition.all(), rows(firing, WorkSlice.WHOLE));
      return;
    }
    WorkSlice all =
        new WorkSlice.Partitions(
            slices.stream()
                .flatMap(slice -> ((WorkSlice.Partitions) slice).values().stream())
                .toList());
    if (!target.table().partitionBy().equals(Optional.of(slicing.column))) {
      // One write to each of the table's partitions.
      target.replace(
          firing,
          afresh ? Condition.all() : all.rows(slicing.column),
          slices.isEmpty() ? List.of() : rows(firing, all));
      return;
    }
    for (WorkSlice slice : slices) {
      firing.inScope(() -> target.replace(firing, slice.rows(slicing.column), rows(firing, slice)));
    }
    if (afresh) {
      target.replace(firing, all.rows(slicing.column).negate(), List.of());
    }
  }

  private List<Batches> rows(TriggerFiring firing, WorkSlice slice) {
    KeySet wanted =
        slice instanceof WorkSlice.Partitions(List<Object> values)
            ? KeySet.of(
                target.indexOf(slicing.column),
                target.table().column(slicing.column).type(),
                values)
            : KeySet.ALL;
    return maintenance
        .withGroups()
        .map(last -> last.rows(firing, Version.AFTER, wanted))
        .orElseGet(
            () ->
                plan.open(
                    firing.newRun(
                        Version.AFTER, tables -> slicing.locality.within(slice, tables))));
  }

  @Override
  public List<String> problems(DatasetOutline dataset) {
    String table = target.table().name();
    return dataset.writersOf(table).stream()
        .filter(writer -> !writer.equals("trigger " + name))
        .map(
            writer ->
                "Trigger %s keeps %s equal to its statement, so %s cannot write that table too. Give one of them another table."
                    .formatted(name, table, writer))
        .toList();
  }

  @Override
  public Set<String> inputs() {
    return inputs;
  }

  @Override
  public Set<String> outputs() {
    return Set.of(target.table().name());
  }

  @Override
  public Table state() {
    return state.table();
  }

  @Override
  public String strategy(DatasetOutline dataset) {
    return maintenance.strategy();
  }

  @Override
  public boolean isRebuilding() {
    return true;
  }

  @Override
  public String fingerprint() {
    return "sql into " + target.table() + ": " + text;
  }
}
