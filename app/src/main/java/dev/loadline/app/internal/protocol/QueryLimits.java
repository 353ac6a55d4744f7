package dev.loadline.app.internal.protocol;

import java.time.Duration;

/** How long a SQL query may take, and how many rows it may have. */
public record QueryLimits(Duration time, long rows) {

  public static final Duration LONGEST = Duration.ofHours(1);
  private static final long MOST_ROWS = 100_000_000;

  public static final QueryLimits DEFAULT = new QueryLimits(Duration.ofMinutes(1), 1_000_000);

  public QueryLimits {
    if (!time.isPositive() || time.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(
          "A query's time limit is from 1ms to %sh, and not %s."
              .formatted(LONGEST.toHours(), WaitSyntax.format(time)));
    }
    if (rows < 1 || rows > MOST_ROWS) {
      throw new IllegalArgumentException(
          "A query's row limit is from 1 to %s, and not %s.".formatted(MOST_ROWS, rows));
    }
  }
}
