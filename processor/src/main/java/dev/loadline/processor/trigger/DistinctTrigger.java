package dev.loadline.processor.trigger;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.internal.dataset.builtin.DatasetOutline;
import dev.loadline.processor.internal.dataset.builtin.Described;
import dev.loadline.processor.internal.dataset.builtin.DistinctUpdate;
import dev.loadline.processor.internal.dataset.builtin.SelfChecking;
import dev.loadline.processor.internal.dataset.builtin.TriggerTables;
import dev.loadline.processor.internal.dataset.builtin.Unsealing;
import dev.loadline.store.Column;
import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.query.StoredRows;
import dev.loadline.store.internal.transaction.TableChange;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a table's distinct values, by the rows that changed. After a change in bulk it derives them
 * afresh: in the partitions that changed if the output keeps the partition column, and otherwise
 * over the whole table.
 */
record DistinctTrigger(String from, String into)
    implements DataOperationTrigger, SelfChecking, Described {

  @Override
  public String strategy(DatasetOutline dataset) {
    return "changed rows";
  }

  @Override
  public Set<String> inputs() {
    return Set.of(from);
  }

  @Override
  public Set<String> outputs() {
    return Set.of(into);
  }

  @Override
  public void run(Transaction transaction, OperationContext context) {
    TriggerTables tables = ((TriggerTables.Source) transaction).batches();
    List<String> columns = transaction.table(into).columnNames();
    Optional<String> partitionBy = transaction.table(from).partitionBy().filter(columns::contains);
    if (context instanceof Unsealing lifted && partitionBy.equals(Optional.of(lifted.column()))) {
      Set<Object> partitions = new LinkedHashSet<>(tables.changedPartitions(from));
      partitions.addAll(lifted.values());
      partitions.forEach(partition -> tables.memory().drop(new Slice(tables.trigger(), partition)));
      derive(transaction, columns, Condition.in(lifted.column(), partitions));
    } else if (context.operationType() == OperationType.REBUILD) {
      tables
          .memory()
          .dropAll(name -> name instanceof Slice slice && slice.trigger.equals(tables.trigger()));
      derive(transaction, columns, Condition.all());
    } else if (partitionBy.isEmpty()) {
      update(transaction, tables, Condition.all(), null);
    } else {
      for (Object partition : tables.changedPartitions(from)) {
        if (columns.size() == 1) {
          list(transaction, tables, partitionBy.get(), partition);
        } else {
          update(transaction, tables, Condition.equal(partitionBy.get(), partition), partition);
        }
      }
    }
  }

  /** For an output that only lists the input's partitions. */
  private void list(
      Transaction transaction, TriggerTables tables, String column, Object partition) {
    if (!tables.hasRows(from, partition)) {
      transaction.delete(into, partition);
    } else if (transaction.find(into, partition).isEmpty()) {
      transaction.upsert(into, Row.of(column, partition));
    }
  }

  private void update(
      Transaction transaction, TriggerTables tables, Condition rows, @Nullable Object partition) {
    DistinctUpdate update =
        new DistinctUpdate(tables, from, into, rows, new Slice(tables.trigger(), partition));
    List<String> key = transaction.table(into).key();
    boolean followed =
        tables.change(from, partition) instanceof TableChange.ByRows(var removed, var added)
            && update.follow(
                removed,
                added,
                row -> transaction.upsert(into, row),
                row -> transaction.delete(into, key.stream().map(row::get).toArray()));
    if (!followed && !update.derive()) {
      derive(transaction, transaction.table(into).columnNames(), rows);
    }
  }

  private record Slice(String trigger, @Nullable Object partition) {}

  /** In little memory, however many combinations there are. */
  private void derive(Transaction transaction, List<String> columns, Condition stale) {
    transaction.deleteWhere(into, stale);
    ((StoredRows) transaction.query(from).where(stale))
        .distinctInParts(columns)
        .forEachRemaining(
            part ->
                part.stream()
                    .filter(row -> columns.stream().noneMatch(row::isNull))
                    .forEach(row -> transaction.upsert(into, row)));
  }

  @Override
  public boolean isRebuilding() {
    return true;
  }

  @Override
  public String fingerprint() {
    return "distinct from " + from + " into " + into;
  }

  @Override
  public List<String> problems(DatasetOutline dataset) {
    if (from.equals(into)) {
      return List.of("distinct cannot write the table that it reads.");
    }
    List<String> problems = new ArrayList<>();
    Table output = dataset.table(into);
    for (Column column : output.columns()) {
      if (dataset
          .table(from)
          .findColumn(column.name())
          .filter(c -> c.type().equals(column.type()))
          .isEmpty()) {
        problems.add(
            "distinct fills %s.%s from %s, which has no %s column of that name."
                .formatted(into, column.name(), from, column.type()));
      } else if (!output.key().contains(column.name())) {
        problems.add(
            "distinct keeps one row for each combination of values, so %s must be in the key of %s."
                .formatted(column.name(), into));
      }
    }
    return problems;
  }
}
