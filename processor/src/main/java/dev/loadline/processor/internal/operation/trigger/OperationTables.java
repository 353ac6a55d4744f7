package dev.loadline.processor.internal.operation.trigger;

import dev.loadline.processor.internal.dataset.builtin.TriggerMemory;
import dev.loadline.processor.internal.dataset.builtin.TriggerTables;
import dev.loadline.processor.internal.seal.Seals;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.query.PrefixLookup;
import dev.loadline.store.internal.query.ViewTables;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.transaction.TableChange;
import dev.loadline.store.internal.transaction.TableRewrite;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.View;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the operation's transaction, and gathers a built-in trigger's writes beside it. */
final class OperationTables implements TriggerTables {
  private final String trigger;
  private final StoreTransaction operation;
  private final Runnable guard;
  private final WorkerPool workerPool;
  private final TriggerMemory memory;
  private final Seals seals;
  private final Map<String, TableChange> changes = new HashMap<>();
  private final List<Change> written = new ArrayList<>();

  OperationTables(
      String trigger,
      StoreTransaction operation,
      Runnable guard,
      WorkerPool workerPool,
      TriggerMemory memory,
      Seals seals) {
    this.seals = seals;
    this.trigger = trigger;
    this.operation = operation;
    this.guard = guard;
    this.workerPool = workerPool;
    this.memory = memory;
  }

  @Override
  public String trigger() {
    return trigger;
  }

  @Override
  public TableLayout layout(String table) {
    return operation.catalog().layout(table);
  }

  @Override
  public Query query(String table, Version version) {
    return new ViewTables(operation.catalog(), view(version), guard).query(table);
  }

  @Override
  public PrefixLookup lookUp(String table, Version version) {
    guard.run();
    return new PrefixLookup(view(version), layout(table));
  }

  @Override
  public TableChange change(String table) {
    return changes.computeIfAbsent(table, name -> change(name, null));
  }

  @Override
  public TableChange change(String table, @Nullable Object partition) {
    TableLayout layout = layout(table);
    return TableChange.of(
        operation,
        layout,
        partition == null
            ? operation.changedPartitions(layout)
            : List.of(layout.partitionFor(partition)));
  }

  @Override
  public List<Object> changedPartitions(String table) {
    TableLayout layout = layout(table);
    return operation.changedPartitions(layout).stream().map(layout::valueOf).toList();
  }

  @Override
  public List<Object> partitions(String table) {
    TableLayout layout = layout(table);
    return operation.view().partitions(layout.id()).stream().map(layout::valueOf).toList();
  }

  @Override
  public boolean hasRows(String table, Object partition) {
    return operation.view().layers(layout(table).partitionFor(partition)).hasRows();
  }

  @Override
  public void replace(String table, Condition stale, Batches rows) {
    written.addAll(rewrite(table).replacing(stale, rows));
  }

  @Override
  public void exchange(String table, Batches removed, Supplier<Batches> added) {
    written.addAll(rewrite(table).exchanging(removed, added));
  }

  /** The net changes of all its writes. */
  List<Change> written() {
    return written;
  }

  @Override
  public TriggerMemory memory() {
    return memory;
  }

  @Override
  public Path newSpillFile() {
    return operation.scratch().newSibling();
  }

  @Override
  public WorkerPool workerPool() {
    return workerPool;
  }

  @Override
  public void checkGuard() {
    guard.run();
  }

  private TableRewrite rewrite(String table) {
    TableLayout layout = layout(table);
    return new TableRewrite(
        operation, layout, workerPool, guard, row -> seals.freezes(layout, row));
  }

  private View view(Version version) {
    return version == Version.BEFORE ? operation.base() : operation.view();
  }
}
