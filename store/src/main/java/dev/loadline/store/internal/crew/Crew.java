package dev.loadline.store.internal.crew;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;

/**
 * The threads that may help with one operation's bulk work. The caller works too, and does whatever
 * no other thread has begun, so a busy or stopped executor only makes the work slower.
 *
 * @param size how many threads are worth using, the caller's included
 */
public record Crew(Executor executor, int size) {
  public static final Crew ALONE = new Crew(Runnable::run, 1);

  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** A thread for each core. */
  public static Crew of(Executor executor) {
    return new Crew(executor, CORES);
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

  /** The function's results, in order. It returns, or throws, only once all calls have ended. */
  public <T, R> List<R> map(List<T> parts, Function<T, R> function) {
    List<Job<R>> jobs = parts.stream().map(part -> new Job<>(() -> function.apply(part))).toList();
    Runnable all = () -> jobs.forEach(Job::run);
    try {
      for (int helper = 1; helper < Math.min(size, jobs.size()); helper++) {
        offer(all);
      }
    } finally {
      // Even if a thread could not be made, an earlier one may be at work on the caller's data.
      all.run();
      jobs.forEach(Job::await);
    }
    return jobs.stream().map(Job::result).toList();
  }
}
