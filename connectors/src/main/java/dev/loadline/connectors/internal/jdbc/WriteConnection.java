package dev.loadline.connectors.internal.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/**
 * A connection that writes in transactions, for one thread at a time. It opens at its first use,
 * and closing it rolls back. Whatever goes wrong is a {@link Fault}.
 */
public final class WriteConnection implements AutoCloseable {
  /** What the database said, without secrets. It has no cause, which could quote one. */
  public static final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Fault(String message) {
      super(message);
    }
  }

  /** Takes what it needs from the current row. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private static final String UNIQUE_VIOLATION = "23505";
  private static final String NOT_SUPPORTED = "0A000";

  private final Database database;
  private @Nullable Connection connection;

  public WriteConnection(Database database) {
    this.database = database;
  }

  /** Runs a statement, and says how many rows it changed. A {@code String[]} is a text array. */
  public int run(String sql, @Nullable Object... values) {
    try (PreparedStatement statement = prepare(sql, values)) {
      statement.execute();
      return statement.getUpdateCount();
    } catch (SQLException e) {
      throw fault("The database failed", e);
    }
  }

  public <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... values) {
    try (PreparedStatement statement = prepare(sql, values);
        ResultSet rows = statement.executeQuery()) {
      List<T> found = new ArrayList<>();
      while (rows.next()) {
        found.add(reader.read(rows));
      }
      return found;
    } catch (SQLException e) {
      throw fault("The database failed", e);
    }
  }

  /**
   * Runs PostgreSQL's COPY FROM STDIN. False, with nothing written, if a key is taken or the table
   * allows no COPY, as under row-level security.
   */
  public boolean tryCopy(String sql, byte[] rows, int length) {
    try {
      Savepoint before = connection().setSavepoint();
      boolean copied = true;
      try {
        CopyIn copy = connection().unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
        copy.writeToCopy(rows, 0, length);
        copy.endCopy();
      } catch (SQLException e) {
        if (!UNIQUE_VIOLATION.equals(e.getSQLState()) && !NOT_SUPPORTED.equals(e.getSQLState())) {
          throw e;
        }
        connection().rollback(before);
        copied = false;
      }
      connection().releaseSavepoint(before);
      return copied;
    } catch (SQLException e) {
      throw fault("The database failed", e);
    }
  }

  public void commit() {
    try {
      connection().commit();
    } catch (SQLException e) {
      throw fault("The database did not confirm a commit", e);
    }
  }

  @Override
  public void close() {
    try {
      if (connection != null) {
        connection.abort(Runnable::run);
      }
    } catch (SQLException e) {
      throw fault("The connection did not close", e);
    }
  }

  private PreparedStatement prepare(String sql, @Nullable Object... values) throws SQLException {
    PreparedStatement statement = connection().prepareStatement(sql);
    for (int i = 0; i < values.length; i++) {
      statement.setObject(
          i + 1,
          values[i] instanceof String[] texts
              ? connection().createArrayOf("text", texts)
              : values[i]);
    }
    return statement;
  }

  private Connection connection() throws SQLException {
    if (connection == null) {
      connection = connect();
      connection.setNetworkTimeout(Runnable::run, (int) database.timeouts().socket().toMillis());
      connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      connection.setAutoCommit(false);
    }
    return connection;
  }

  private Connection connect() {
    try {
      return database.connect(cancel -> {});
    } catch (ExecutionException e) {
      throw fault("Could not connect to the database", e.getCause() == null ? e : e.getCause());
    } catch (TimeoutException e) {
      throw new Fault(
          "The database took no connection within %s. Check url, and that it runs."
              .formatted(Timeouts.text(database.timeouts().connect())));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Fault("Connecting to the database was interrupted.");
    }
  }

  private Fault fault(String what, Throwable failure) {
    return new Fault(what + ": " + database.secrets().describe(failure) + ".");
  }
}
