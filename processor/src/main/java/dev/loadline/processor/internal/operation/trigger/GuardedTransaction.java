package dev.loadline.processor.internal.operation.trigger;

import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.processor.internal.dataset.builtin.TriggerMemory;
import dev.loadline.processor.internal.dataset.builtin.TriggerTables;
import dev.loadline.processor.internal.seal.Seals;
import dev.loadline.processor.trigger.Transaction;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.value.Names;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Holds a trigger to its declared tables and its time. */
final class GuardedTransaction implements Transaction, TriggerTables.Source {

  private final NamedTrigger trigger;
  private final StoreTransaction operation;
  private final StoreTransaction own;
  private final TimeLimit limit;
  private final Tables tables;
  private final OperationTables batches;
  private final @Nullable String state;
  private volatile @Nullable OutOfMemoryError outOfMemory;

  /** The trigger writes to {@code own}, which is nested in {@code operation}. */
  GuardedTransaction(
      NamedTrigger trigger,
      StoreTransaction operation,
      StoreTransaction own,
      TimeLimit limit,
      WorkerPool workerPool,
      TriggerMemory memory,
      Seals seals) {
    this.trigger = trigger;
    this.operation = operation;
    this.own = own;
    this.limit = limit;
    tables = own.tables(this::requireRunning);
    batches =
        new OperationTables(
            trigger.name(), operation, this::requireRunning, workerPool, memory, seals);
    state = trigger.state().map(Table::name).orElse(null);
  }

  @Override
  public OperationTables batches() {
    return batches;
  }

  @Override
  public Table table(String table) {
    return readable(table).table();
  }

  @Override
  public Query query(String table) {
    return tables.query(table(table).name());
  }

  @Override
  public Optional<Row> find(String table, Object... key) {
    return tables.find(table(table).name(), key);
  }

  @Override
  public Query added(String table) {
    return operation.added(this::requireRunning).query(table(table).name());
  }

  @Override
  public Query removed(String table) {
    return operation.removed(this::requireRunning).query(table(table).name());
  }

  @Override
  public List<Object> changedPartitions(String table) {
    TableLayout layout = readable(table);
    if (layout.table().partitionBy().isEmpty()) {
      throw new IllegalArgumentException("Table " + table + " has no partition column.");
    }
    return operation.changedPartitions(layout).stream().map(layout::valueOf).toList();
  }

  @Override
  public void upsert(String table, Row row) {
    write(() -> own.upsert(writable(table), row));
  }

  @Override
  public void delete(String table, Object... key) {
    write(() -> own.delete(writable(table), key));
  }

  @Override
  public void deleteWhere(String table, Condition condition) {
    write(
        () -> own.removalOf(writable(table), condition, this::requireRunning).forEach(own::apply));
  }

  @Override
  public void replace(String table, Condition condition, Iterable<Row> rows) {
    // The cursor is opened first, since the rows may be a query on this very table.
    var cursor = rows.iterator();
    deleteWhere(table, condition);
    write(() -> cursor.forEachRemaining(row -> upsert(table, row)));
  }

  /** Throws the fault that broke off a write, in case the trigger swallowed it. */
  void requireSound() {
    if (outOfMemory != null) {
      throw outOfMemory;
    }
  }

  private void write(Runnable write) {
    try {
      write.run();
    } catch (OutOfMemoryError fault) {
      outOfMemory = fault;
      throw fault;
    }
  }

  private TableLayout readable(String table) {
    requireRunning();
    if (!trigger.inputs().contains(table) && !owns(table)) {
      throw undeclared("read", table, "inputs");
    }
    return own.catalog().layout(table);
  }

  private TableLayout writable(String table) {
    requireRunning();
    if (!owns(table)) {
      throw undeclared("write", table, "outputs");
    }
    return own.catalog().layout(table);
  }

  private boolean owns(String table) {
    return table.equals(state) || trigger.outputs().contains(table);
  }

  private IllegalArgumentException undeclared(String verb, String table, String list) {
    return new IllegalArgumentException(
        "Trigger %s cannot %s %s, which is not among its %s."
            .formatted(trigger.name(), verb, Names.quote(table), list));
  }

  private void requireRunning() {
    own.scratch().checkGuard();
    if (limit.isClosed()) {
      throw new IllegalStateException(
          "Trigger %s has returned, so its transaction, queries and cursors can no longer be used."
              .formatted(trigger.name()));
    }
    if (limit.hasPassed()) {
      throw new CancellationException("Trigger " + trigger.name() + " has passed its time limit.");
    }
  }
}
