package dev.loadline.bench.contender;

import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.data.QueryAnswer;
import dev.loadline.bench.data.ShapeColumn;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;

/** Reads a day's trades through PostgreSQL's JDBC driver, each cell in its type, and drops them. */
public record JdbcContender(String name, String url) implements Contender {

  private static final int FETCH_SIZE = 10_000;

  @Override
  public String settings() {
    return "on one thread of the benchmark's process, with a new connection each time and a fetch size of "
        + FETCH_SIZE;
  }

  /** Gives the number of rows. */
  public long read(DayFile file) throws SQLException {
    List<ShapeColumn> columns = file.trades().columns();
    try (Connection connection = DriverManager.getConnection(url);
        PreparedStatement select =
            connection.prepareStatement("SELECT * FROM Trades WHERE AsOfDate = ?")) {
      connection.setAutoCommit(false);
      select.setFetchSize(FETCH_SIZE);
      select.setObject(1, file.day());
      long count = 0;
      try (ResultSet rows = select.executeQuery()) {
        for (; rows.next(); count++) {
          for (int i = 0; i < columns.size(); i++) {
            readCell(rows, i + 1, columns.get(i).type());
          }
        }
      }
      return count;
    }
  }

  /** Through a new connection. */
  public QueryAnswer ask(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<List<String>> all = new ArrayList<>();
      while (rows.next()) {
        all.add(new ArrayList<>());
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          all.getLast().add(rows.getString(column));
        }
      }
      return new QueryAnswer(all);
    }
  }

  /** Looks the trades up one by one with a prepared statement, and sums their notionals. */
  public BigDecimal lookUp(LocalDate day, List<String> ids) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        PreparedStatement select =
            connection.prepareStatement(
                "SELECT Book, Notional FROM Trades WHERE AsOfDate = ? AND TradeId = ?")) {
      BigDecimal sum = BigDecimal.ZERO;
      for (String id : ids) {
        select.setObject(1, day);
        select.setString(2, id);
        try (ResultSet row = select.executeQuery()) {
          sum = row.next() ? sum.add(row.getBigDecimal(2)) : sum;
        }
      }
      return sum;
    }
  }

  @Override
  public void close() {}

  private static void readCell(ResultSet row, int place, ShapeColumn.Type type)
      throws SQLException {
    switch (type) {
      case STRING -> row.getString(place);
      case INT, LONG -> row.getLong(place);
      case DOUBLE -> row.getDouble(place);
      case MONEY, TOTAL -> row.getBigDecimal(place);
      case BOOLEAN -> row.getBoolean(place);
      case DATE -> row.getObject(place, LocalDate.class);
      case TIMESTAMP, STAMP -> row.getObject(place, LocalDateTime.class);
      case DOUBLES -> row.getArray(place).getArray();
    }
  }
}
