package dev.loadline.store.internal.parallel;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * The threads that may help with one operation's bulk work. The caller works too, and does whatever
 * no other thread has begun, so a busy or stopped executor only makes the work slower.
 *
 * @param size how many threads are worth using, the caller's included
 */
public record WorkerPool(Executor executor, int size) {
  public static final WorkerPool ALONE = new WorkerPool(Runnable::run, 1);

  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** A thread for each core. */
  public static WorkerPool of(Executor executor) {
    return new WorkerPool(executor, CORES);
  }

  /** Lets another thread begin the work. */
  public void offer(Runnable work) {
    try {
      if (size > 1) {
        executor.execute(work);
      }
    } catch (RejectedExecutionException stopping) {
      // Whoever wants the result does the work.
    }
  }

  /** Does the work for each number from 0 up to the count, and ends as {@link #map} does. */
  public void forEach(int count, IntConsumer work) {
    map(
        IntStream.range(0, count).boxed().toList(),
        number -> {
          work.accept(number);
          return number;
        });
  }

  /** The function's results, in order. It returns, or throws, only once all calls have ended. */
  public <T, R> List<R> map(List<T> parts, Function<T, R> function) {
    List<PoolTask<R>> jobs =
        parts.stream().map(part -> new PoolTask<>(() -> function.apply(part))).toList();
    Runnable all = () -> jobs.forEach(PoolTask::run);
    try {
      for (int helper = 1; helper < Math.min(size, jobs.size()); helper++) {
        offer(all);
      }
    } finally {
      // Even if a thread could not be made, an earlier one may be at work on the caller's data.
      all.run();
      jobs.forEach(PoolTask::await);
    }
    return jobs.stream().map(PoolTask::result).toList();
  }
}
