package dev.loadline.processor.internal.dataset.builtin;

import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.query.PrefixLookup;
import dev.loadline.store.internal.transaction.TableChange;
import dev.loadline.store.internal.transaction.TableRewrite;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An operation's tables as a built-in trigger reads and writes them, in batches. It does not read
 * its own writes, so no two of them may touch one key.
 */
public interface TriggerTables {
  /** The transaction that a trigger is given. */
  interface Source {
    TriggerTables batches();
  }

  /** The tables as the operation found them, or as it has left them so far. */
  enum Version {
    BEFORE,
    AFTER
  }

  /** The trigger's name. */
  String trigger();

  TableLayout layout(String table);

  Query query(String table, Version version);

  PrefixLookup lookUp(String table, Version version);

  TableChange change(String table);

  /** The same in one partition, or for a null in all. */
  TableChange change(String table, @Nullable Object partition);

  /** The partition values under which the operation wrote or removed rows, in order. */
  List<Object> changedPartitions(String table);

  /** The partition values in order, with those that the operation has emptied. */
  List<Object> partitions(String table);

  boolean hasRows(String table, Object partition);

  /** See {@link TableRewrite#replacing}. */
  void replace(String table, Condition stale, Batches rows);

  /** See {@link TableRewrite#exchanging}. */
  void exchange(String table, Batches removed, Supplier<Batches> added);

  TriggerMemory memory();

  /** A new name in the segment's scratch folder, for a file that the caller makes and deletes. */
  Path newSpillFile();

  WorkerPool workerPool();

  /** Throws if the trigger has to stop. Any thread may call it. */
  void checkGuard();
}
