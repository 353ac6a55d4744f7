package dev.loadline.connectors.jdbc;

import dev.loadline.connectors.internal.jdbc.Database;
import dev.loadline.connectors.internal.jdbc.Drivers;
import dev.loadline.connectors.internal.jdbc.QuerySource;
import dev.loadline.connectors.internal.jdbc.Timeouts;
import dev.loadline.processor.source.Source;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds the source of a topic that runs a query. Nothing connects before a fetch, and each fetch
 * has a connection of its own. A wrong setting is an {@link IllegalArgumentException}, from {@link
 * #build} at the latest.
 */
public final class JdbcSource {

  private final String url;
  private final String query;
  private final Map<String, String> properties = new HashMap<>();
  private ClassLoader drivers = JdbcSource.class.getClassLoader();
  private @Nullable String driverClass;
  private Timeouts timeouts = Timeouts.DEFAULT;
  private int fetchSize = 10_000;
  private @Nullable ZoneId timeZone;

  private JdbcSource(String url, String query) {
    this.url = url;
    this.query = query;
  }

  /** The rows of one statement, whose {@code :Name} parameters are bound from the scope. */
  public static JdbcSource of(String url, String query) {
    return new JdbcSource(url, query);
  }

  public JdbcSource user(String user) {
    return property("user", user);
  }

  public JdbcSource password(String password) {
    return property("password", password);
  }

  /** One of the driver's connection properties. */
  public JdbcSource property(String name, String value) {
    properties.put(name, value);
    return this;
  }

  /** Where drivers are looked for; Loadline's own class loader by default. */
  public JdbcSource driversFrom(ClassLoader loader) {
    drivers = loader;
    return this;
  }

  /** The driver's class, for one that its jar does not register as a service. */
  public JdbcSource driver(String className) {
    driverClass = className;
    return this;
  }

  /** The longest wait for a connection, with its login; 10 seconds by default. */
  public JdbcSource connectTimeout(Duration limit) {
    timeouts = new Timeouts(limit, timeouts.query(), timeouts.socket());
    return this;
  }

  /** The longest time from connecting to the last row; 30 minutes by default. */
  public JdbcSource queryTimeout(Duration limit) {
    timeouts = new Timeouts(timeouts.connect(), limit, timeouts.socket());
    return this;
  }

  /** The longest that the database may be silent, also while it computes; 5 minutes by default. */
  public JdbcSource socketTimeout(Duration limit) {
    timeouts = new Timeouts(timeouts.connect(), timeouts.query(), limit);
    return this;
  }

  /** How many rows the driver holds at a time; 10,000 by default. */
  public JdbcSource fetchSize(int rows) {
    if (rows < 1) {
      throw new IllegalArgumentException("fetchSize must be 1 or more, but is " + rows + ".");
    }
    fetchSize = rows;
    return this;
  }

  /**
   * The zone of zone-less timestamps that go into instant columns. It is also the zone of a
   * PostgreSQL session, which is UTC without it.
   */
  public JdbcSource timeZone(ZoneId zone) {
    timeZone = zone;
    return this;
  }

  /** Finds the driver and the query's parameters. */
  public Source build() {
    Database database =
        new Database(url, properties, new Drivers(drivers, driverClass), timeouts, timeZone);
    return new QuerySource(database, query, fetchSize);
  }
}
