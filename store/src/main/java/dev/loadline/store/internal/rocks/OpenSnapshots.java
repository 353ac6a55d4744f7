package dev.loadline.store.internal.rocks;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.rocksdb.RocksDB;

/** The native snapshots of one RocksDB that are not yet released, and the tasks that await them. */
final class OpenSnapshots {
  /** A task that is due when no snapshot up to this number is open. */
  private record Delayed(long newestSnapshot, Runnable task) {}

  private final RocksDB db;
  private final Map<org.rocksdb.Snapshot, Long> numbersOldestFirst = new LinkedHashMap<>();
  private final Queue<Delayed> delayed = new ArrayDeque<>();
  private long taken;

  OpenSnapshots(RocksDB db) {
    this.db = db;
  }

  synchronized org.rocksdb.Snapshot take() {
    org.rocksdb.Snapshot snapshot = db.getSnapshot();
    numbersOldestFirst.put(snapshot, ++taken);
    return snapshot;
  }

  /** Keeps the task until the snapshots that are open now are released. False if there are none. */
  synchronized boolean delay(Runnable task) {
    return !numbersOldestFirst.isEmpty() && delayed.add(new Delayed(taken, task));
  }

  /** Releases the snapshot if it is still open, and gives the tasks that are due. */
  synchronized List<Runnable> release(org.rocksdb.Snapshot snapshot) {
    if (numbersOldestFirst.remove(snapshot) != null) {
      db.releaseSnapshot(snapshot);
    }
    long oldestOpen =
        numbersOldestFirst.isEmpty()
            ? Long.MAX_VALUE
            : numbersOldestFirst.values().iterator().next();
    List<Runnable> due = new ArrayList<>();
    while (!delayed.isEmpty() && delayed.element().newestSnapshot < oldestOpen) {
      due.add(delayed.remove().task);
    }
    return due;
  }

  /** Also forgets the tasks. */
  synchronized void releaseAll() {
    numbersOldestFirst.keySet().forEach(db::releaseSnapshot);
    numbersOldestFirst.clear();
    delayed.clear();
  }
}
