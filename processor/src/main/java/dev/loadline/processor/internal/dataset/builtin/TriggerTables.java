package dev.loadline.processor.internal.dataset.builtin;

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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * An operation's tables as a built-in trigger reads and writes them, in batches. It does not read
 * its own writes, so no two of them may touch one key.
 */
public final class TriggerTables {
  /** The transaction that a trigger is given. */
  public interface Source {
    TriggerTables batches();
  }

  /** The tables as the operation found them, or as it has left them so far. */
  public enum Version {
    BEFORE,
    AFTER
  }

  private final StoreTransaction operation;
  private final Runnable guard;
  private final WorkerPool workerPool;
  private final TriggerMemory memory;
  private final Map<String, TableChange> changes = new HashMap<>();
  private final List<Change> written = new ArrayList<>();

  public TriggerTables(
      StoreTransaction operation, Runnable guard, WorkerPool workerPool, TriggerMemory memory) {
    this.operation = operation;
    this.guard = guard;
    this.workerPool = workerPool;
    this.memory = memory;
  }

  public TableLayout layout(String table) {
    return operation.catalog().layout(table);
  }

  public Query query(String table, Version version) {
    return new ViewTables(operation.catalog(), view(version), guard, workerPool).query(table);
  }

  public PrefixLookup lookUp(String table, Version version) {
    guard.run();
    return new PrefixLookup(view(version), layout(table));
  }

  public TableChange change(String table) {
    return changes.computeIfAbsent(table, name -> TableChange.of(operation, layout(name)));
  }

  /** The partition values under which the operation wrote or removed rows, in order. */
  public List<Object> changedPartitions(String table) {
    TableLayout layout = layout(table);
    return operation.changedPartitions(layout).stream().map(layout::valueOf).toList();
  }

  /** The partition values in order. Some may have no rows left. */
  public List<Object> partitions(String table, Version version) {
    TableLayout layout = layout(table);
    return view(version).partitions(layout.id()).stream().map(layout::valueOf).toList();
  }

  public boolean hasRows(String table, Object partition) {
    return operation.view().layers(layout(table).partitionFor(partition)).hasRows();
  }

  /** See {@link TableRewrite#replacing}. */
  public void replace(String table, Condition stale, Batches rows) {
    written.addAll(rewrite(table).replacing(stale, rows));
  }

  /** See {@link TableRewrite#exchanging}. */
  public void exchange(String table, Batches removed, Supplier<Batches> added) {
    written.addAll(rewrite(table).exchanging(removed, added));
  }

  /** The net changes of all its writes. */
  public List<Change> written() {
    return written;
  }

  public TriggerMemory memory() {
    return memory;
  }

  public WorkerPool workerPool() {
    return workerPool;
  }

  /** Throws if the trigger has to stop. Any thread may call it. */
  public void checkGuard() {
    guard.run();
  }

  private TableRewrite rewrite(String table) {
    return new TableRewrite(operation, layout(table), workerPool, guard);
  }

  private View view(Version version) {
    return version == Version.BEFORE ? operation.base() : operation.view();
  }
}
