package dev.loadline.sql.internal.query;

import dev.loadline.sql.internal.operator.Execution;
import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a query, for one thread at a time. It may rest between batches, and closing it gives
 * back all that it holds. A vector has its column's kind and scale, and perhaps fewer digits.
 */
public final class ResultCursor implements Batches, AutoCloseable {

  /** Not a {@link StatementException}, which an expression would take for a fault of one row. */
  private static final class TimeLimitPassed extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private volatile long start = System.nanoTime();
  private final Duration timeLimit;
  private final long mostRows;
  private final Execution run;
  private final Batches batches;
  private volatile boolean isResting;
  private long rows;
  private boolean isExhausted;

  ResultCursor(
      Duration timeLimit,
      long mostRows,
      Function<Runnable, Execution> withGuard,
      Function<Execution, Batches> result) {
    this.timeLimit = timeLimit;
    this.mostRows = mostRows;
    run = withGuard.apply(this::checkTime);
    batches = Batches.concat(List.<Supplier<Batches>>of(() -> result.apply(run)).iterator());
  }

  /** A fault in the statement, or a limit that is passed, is a {@link StatementException}. */
  @Override
  public @Nullable Batch next() {
    Batch batch = rows > mostRows ? null : limited(batches);
    long room = mostRows - rows;
    rows += batch == null ? 0 : batch.size();
    if (rows > mostRows && room <= 0) {
      throw new StatementException(
              "The query returns more than %s rows. Add a LIMIT or a WHERE, or raise the limit."
                  .formatted(mostRows))
          .as(SqlState.PROGRAM_LIMIT_EXCEEDED);
    }
    isExhausted = batch == null;
    return batch == null ? null : batch.slice(0, (int) Math.min(room, batch.size()));
  }

  /** For a reader that is slow over one batch: throws if {@link #next} would for the time. */
  public void checkLimit() {
    limited(() -> null);
  }

  /** Stops the clock, for a reader who fetches the rows in parts. */
  public void rest() {
    isResting = true;
  }

  public boolean isResting() {
    return isResting;
  }

  /** Gives the next part the whole time limit. */
  public void resume() {
    start = System.nanoTime();
    isResting = false;
  }

  /** Whether it has given its last row, and said so. */
  public boolean isExhausted() {
    return isExhausted;
  }

  /** How many rows it has given. */
  public long rows() {
    return Math.min(rows, mostRows);
  }

  @Override
  public void close() {
    run.close();
  }

  private @Nullable Batch limited(Batches work) {
    try {
      run.checkGuard();
      return work.next();
    } catch (TimeLimitPassed e) {
      throw new StatementException(
              "The query passed its time limit of %s ms. Narrow it, or raise the limit."
                  .formatted(timeLimit.toMillis()))
          .as(SqlState.QUERY_CANCELED);
    }
  }

  private void checkTime() {
    if (!isResting && Duration.ofNanos(System.nanoTime() - start).compareTo(timeLimit) > 0) {
      throw new TimeLimitPassed();
    }
  }
}
