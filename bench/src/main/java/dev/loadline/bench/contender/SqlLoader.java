package dev.loadline.bench.contender;

import dev.loadline.bench.data.Column;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.data.Digest;
import dev.loadline.bench.data.DigestBuilder;
import dev.loadline.bench.data.Holdings;
import dev.loadline.bench.data.Shape;
import dev.loadline.bench.data.Table;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The day's jobs in SQL. Each load has an empty database. */
public final class SqlLoader implements DayLoader {

  /** What differs between databases. */
  public interface Database extends Contender {

    boolean hasKeys();

    /** Connects to a database with no tables. The last connection has been closed. */
    Connection openEmpty() throws Exception;

    /** Adds the file's rows to the table, in the connection's transaction. */
    void copy(Connection connection, Table table, Path csv) throws Exception;

    /** Puts the file's rows in the place of its day's, in the connection's transaction. */
    default void replace(Connection connection, Table table, DayFile file) throws Exception {
      delete(connection, table, file.day());
      copy(connection, table, file.path());
    }

    /** What follows the type of a column of the key. */
    default String keyColumnOptions() {
      return "";
    }
  }

  private static final String OF_THE_DAY = " WHERE AsOfDate = ?";
  private static final List<String> DERIVATIONS =
      List.of(
          "INSERT INTO Availability SELECT DISTINCT AsOfDate FROM Trades" + OF_THE_DAY,
          "INSERT INTO BookTotals SELECT AsOfDate, Book, count(*), sum(Notional) FROM Trades"
              + OF_THE_DAY
              + " GROUP BY AsOfDate, Book");

  private final Shape shape;
  private final Database database;
  private @Nullable Connection connection;

  /** It closes the database. */
  public SqlLoader(Shape shape, Database database) {
    this.shape = shape;
    this.database = database;
  }

  @Override
  public String name() {
    return database.name();
  }

  @Override
  public String settings() throws Exception {
    return database.settings();
  }

  @Override
  public void prepare(LocalDate day) throws Exception {
    disconnect();
    connection = database.openEmpty();
    try (Statement statement = connection.createStatement()) {
      for (Table table : shape.tables()) {
        String key = ", PRIMARY KEY (" + Column.list(table.key(), Column::name) + ")";
        statement.execute(
            "CREATE TABLE %s (%s%s)"
                .formatted(
                    table.name(),
                    Column.list(table.columns(), column -> definition(table, column)),
                    database.hasKeys() ? key : ""));
      }
    }
    connection.setAutoCommit(false);
  }

  @Override
  public long load(DayFile file) throws Exception {
    database.copy(connection(), shape.trades(), file.path());
    return deriveAndCount(file.day());
  }

  @Override
  public long replace(DayFile file) throws Exception {
    delete(connection(), Table.AVAILABILITY, file.day());
    delete(connection(), Table.BOOK_TOTALS, file.day());
    database.replace(connection(), shape.trades(), file);
    return deriveAndCount(file.day());
  }

  @Override
  public long unload(LocalDate day) throws SQLException {
    for (Table table : shape.tables()) {
      delete(connection(), table, day);
    }
    return commitAndCount(day);
  }

  @Override
  public Holdings holdings(LocalDate day) throws Exception {
    return Holdings.read(shape, table -> digest(table, day));
  }

  @Override
  public void close() throws Exception {
    try (database) {
      disconnect();
    }
  }

  private String definition(Table table, Column column) {
    String options = table.key().contains(column) ? database.keyColumnOptions() : "";
    return column.name() + " " + column.type().sql() + options;
  }

  private long deriveAndCount(LocalDate day) throws SQLException {
    for (String derivation : DERIVATIONS) {
      update(connection(), derivation, day);
    }
    return commitAndCount(day);
  }

  private long commitAndCount(LocalDate day) throws SQLException {
    connection().commit();
    try (PreparedStatement count = prepared("SELECT count(*) FROM Trades" + OF_THE_DAY, day);
        ResultSet result = count.executeQuery()) {
      result.next();
      return result.getLong(1);
    }
  }

  private Digest digest(Table table, LocalDate day) throws SQLException {
    DigestBuilder digest = new DigestBuilder(table);
    try (PreparedStatement select = prepared("SELECT * FROM " + table.name() + OF_THE_DAY, day)) {
      select.setFetchSize(10_000);
      try (ResultSet rows = select.executeQuery()) {
        while (rows.next()) {
          List<@Nullable String> cells = new ArrayList<>();
          for (int column = 1; column <= table.columns().size(); column++) {
            cells.add(rows.getString(column));
          }
          digest.add(cells);
        }
      }
    }
    return digest.build();
  }

  private static void delete(Connection connection, Table table, LocalDate day)
      throws SQLException {
    update(connection, "DELETE FROM " + table.name() + OF_THE_DAY, day);
  }

  private static void update(Connection connection, String sql, LocalDate day) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setObject(1, day);
      statement.executeUpdate();
    }
  }

  private PreparedStatement prepared(String sql, LocalDate day) throws SQLException {
    PreparedStatement statement = connection().prepareStatement(sql);
    statement.setObject(1, day);
    return statement;
  }

  private Connection connection() {
    return Objects.requireNonNull(connection, "prepare comes first");
  }

  private void disconnect() throws SQLException {
    if (connection != null) {
      connection.close();
      connection = null;
    }
  }
}
