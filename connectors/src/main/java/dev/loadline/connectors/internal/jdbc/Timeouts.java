package dev.loadline.connectors.internal.jdbc;

import java.time.Duration;

/**
 * How long a fetch waits.
 *
 * @param connect for a connection, with its login
 * @param query from then to the last row
 * @param socket for any one answer of the database
 */
public record Timeouts(Duration connect, Duration query, Duration socket) {

  /** JDBC counts milliseconds in an int. */
  private static final Duration LONGEST = Duration.ofDays(24);

  public static final Timeouts DEFAULT =
      new Timeouts(Duration.ofSeconds(10), Duration.ofMinutes(30), Duration.ofMinutes(5));

  public Timeouts {
    check("connect", connect);
    check("query", query);
    check("socket", socket);
  }

  /** The limit as the dataset file would write it. */
  static String text(Duration limit) {
    long millis = limit.toMillis();
    if (millis % 1000 != 0) {
      return millis + "ms";
    }
    return millis % 60_000 == 0 ? limit.toMinutes() + "m" : limit.toSeconds() + "s";
  }

  private static void check(String name, Duration limit) {
    if (limit.compareTo(Duration.ofMillis(1)) < 0 || limit.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(
          "The %s time-out must be from 1ms to %sd.".formatted(name, LONGEST.toDays()));
    }
  }
}
