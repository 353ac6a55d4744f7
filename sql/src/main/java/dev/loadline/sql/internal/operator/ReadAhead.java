package dev.loadline.sql.internal.operator;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.parallel.PoolTask;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parts as one cursor. While the reader is busy, other threads take the first megabytes of the
 * parts that come next. What they meet, be it a failure, shows only when its turn has come.
 */
final class ReadAhead implements Batches, AutoCloseable {
  private static final long BYTES_OF_A_PART = 4 << 20;
  private static final int MOST_PARTS = 8;

  private final Iterator<Batches> parts;
  private final int[] needed;
  private final Execution run;
  private final WorkerPool pool;
  private final Deque<PoolTask<Batches>> ahead = new ArrayDeque<>();
  private Batches current;
  private boolean hasGivenRows;
  private volatile boolean closed;

  /** There is at least one part. */
  ReadAhead(List<Batches> parts, int[] needed, Execution run, WorkerPool pool) {
    this.parts = parts.iterator();
    this.needed = needed;
    this.run = run;
    this.pool = pool;
    current = this.parts.next();
  }

  @Override
  public @Nullable Batch next() {
    // A reader that wants only a few rows has them before any other thread is woken.
    if (hasGivenRows) {
      offer();
    }
    hasGivenRows = true;
    Batch batch = current.next();
    while (batch == null && (parts.hasNext() || !ahead.isEmpty())) {
      offer();
      PoolTask<Batches> first = ahead.getFirst();
      // Rather than wait for the thread that has the first, this one takes a later part.
      for (Iterator<PoolTask<Batches>> each = ahead.iterator();
          each.hasNext() && !first.isDone(); ) {
        each.next().run();
      }
      current = run.resultOf(first);
      ahead.removeFirst();
      batch = current.next();
    }
    return batch;
  }

  private void offer() {
    while (parts.hasNext() && ahead.size() < Math.min(2 * pool.size(), MOST_PARTS)) {
      Batches part = parts.next();
      ahead.add(new PoolTask<>(() -> begun(part)));
      pool.offer(ahead.getLast());
    }
  }

  private Batches begun(Batches part) {
    Deque<Batch> held = new ArrayDeque<>();
    Batches rest = part;
    try {
      for (long bytes = 0; bytes < BYTES_OF_A_PART && !closed; ) {
        Batch batch = part.next();
        if (batch == null) {
          break;
        }
        Batch made = batch.pick(needed).materialized();
        held.add(made.spread(batch.width(), needed));
        bytes += made.heapBytes();
      }
    } catch (RuntimeException failure) {
      rest =
          () -> {
            throw failure;
          };
    }
    return Batches.concat(List.of(held::poll, rest));
  }

  @Override
  public void close() {
    closed = true;
    ahead.forEach(PoolTask::cancel);
    ahead.clear();
  }
}
