package dev.loadline.bench;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB in this process, on a file, with the same primary keys. It is given every advantage that
 * keeps them: an empty database for each load, all cores, the columns' types in place of sniffing,
 * and freedom to reorder rows.
 */
final class DuckDbContender implements Contender {

  private static final String SCHEMA =
      """
      SET preserve_insertion_order = false;
      CREATE TABLE Trades (
        AsOfDate DATE, TradeId VARCHAR, Book VARCHAR, Counterparty VARCHAR, Currency VARCHAR,
        Notional DECIMAL(18,2), Pv DOUBLE, Quantity INTEGER, PRIMARY KEY (AsOfDate, TradeId));
      CREATE TABLE Availability (AsOfDate DATE PRIMARY KEY);
      CREATE TABLE BookTotals (
        AsOfDate DATE, Book VARCHAR, Trades BIGINT, Notional DECIMAL(38,2),
        PRIMARY KEY (AsOfDate, Book));
      """;
  private static final String LOAD =
      """
      INSERT INTO Trades SELECT * FROM read_csv(?, header = true, auto_detect = false, columns = {
        'AsOfDate': 'DATE', 'TradeId': 'VARCHAR', 'Book': 'VARCHAR', 'Counterparty': 'VARCHAR',
        'Currency': 'VARCHAR', 'Notional': 'DECIMAL(18,2)', 'Pv': 'DOUBLE', 'Quantity': 'INTEGER'})
      """;
  private static final List<String> DERIVE =
      List.of(
          "INSERT INTO Availability SELECT DISTINCT AsOfDate FROM Trades WHERE AsOfDate = ?",
          """
      INSERT INTO BookTotals SELECT AsOfDate, Book, count(*), sum(Notional)
      FROM Trades WHERE AsOfDate = ? GROUP BY AsOfDate, Book
      """);

  private final Path folder;
  private int databases;
  private @Nullable Connection connection;

  DuckDbContender(Path folder) {
    this.folder = folder;
  }

  @Override
  public String name() {
    return "DuckDB, primary key";
  }

  @Override
  public void prepare() throws SQLException {
    close();
    connection =
        DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("duck" + ++databases + ".db"));
    try (Statement statement = connection.createStatement()) {
      statement.execute(SCHEMA);
    }
    connection.setAutoCommit(false);
  }

  @Override
  public long load(LocalDate day, Path file) throws SQLException {
    update(LOAD, file.toString());
    for (String derivation : DERIVE) {
      update(derivation, day);
    }
    connection().commit();
    try (PreparedStatement count = prepared("SELECT count(*) FROM Trades WHERE AsOfDate = ?", day);
        ResultSet result = count.executeQuery()) {
      result.next();
      return result.getLong(1);
    }
  }

  @Override
  public Holdings holdings(LocalDate day) throws SQLException {
    return new Holdings(
        digest("Trades", day), digest("Availability", day), digest("BookTotals", day));
  }

  @Override
  public void close() {
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (SQLException e) {
      throw new IllegalStateException("Could not close DuckDB.", e);
    }
  }

  private Holdings.Digest digest(String table, LocalDate day) throws SQLException {
    Holdings.Digest digest = Holdings.Digest.EMPTY;
    try (PreparedStatement select =
            prepared("SELECT * FROM " + table + " WHERE AsOfDate = ?", day);
        ResultSet rows = select.executeQuery()) {
      int columns = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        List<String> cells = new ArrayList<>();
        for (int column = 1; column <= columns; column++) {
          cells.add(String.valueOf(rows.getObject(column)));
        }
        digest = digest.with(cells);
      }
    }
    return digest;
  }

  private void update(String sql, Object parameter) throws SQLException {
    try (PreparedStatement statement = prepared(sql, parameter)) {
      statement.executeUpdate();
    }
  }

  private PreparedStatement prepared(String sql, Object parameter) throws SQLException {
    PreparedStatement statement = connection().prepareStatement(sql);
    statement.setObject(1, parameter);
    return statement;
  }

  private Connection connection() {
    return Objects.requireNonNull(connection, "prepare comes first");
  }
}
