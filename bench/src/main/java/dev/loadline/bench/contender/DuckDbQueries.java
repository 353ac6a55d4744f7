package dev.loadline.bench.contender;

import dev.loadline.bench.data.QueryAnswer;
import dev.loadline.bench.data.ShapeColumn;
import dev.loadline.bench.data.ShapeTable;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** DuckDB in this process, answering queries on tables that it has written to its file. */
public final class DuckDbQueries implements QueryContender {

  private final Connection connection;

  public DuckDbQueries(Path folder) throws SQLException {
    connection = DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("queries.db"));
  }

  @Override
  public String name() {
    return "DuckDB";
  }

  @Override
  public String settings() throws SQLException {
    return connection.getMetaData().getDatabaseProductVersion()
        + " in the benchmark's process, with its defaults, on a checkpointed file with no keys";
  }

  /** Adds the rows of a CSV file with a header. */
  public void load(ShapeTable table, Path file) throws SQLException {
    String types =
        ShapeColumn.list(
            table.columns(), column -> "'%s': '%s'".formatted(column.name(), column.type().sql()));
    execute(
        "CREATE TABLE IF NOT EXISTS %s (%s); INSERT INTO %1$s BY NAME FROM read_csv(%s, header = true, types = {%s}); CHECKPOINT"
            .formatted(
                table.name(),
                ShapeColumn.list(
                    table.columns(), column -> column.name() + " " + column.type().sql()),
                quoted(file),
                types));
  }

  /** The file's ending says whether as CSV or as Parquet. */
  public void write(String query, Path file) throws SQLException {
    execute("COPY (%s) TO %s".formatted(query, quoted(file)));
  }

  /** Its number of rows, and a hash of all their cells in the table's types, in any order. */
  public QueryAnswer digestOf(ShapeTable table, Path file) throws SQLException {
    return ask(
        "SELECT count(*), 'hash ' || sum(hash(%s)) FROM %s"
            .formatted(
                ShapeColumn.list(
                    table.columns(), column -> column.name() + "::" + column.type().sql()),
                file.toString().endsWith(".csv")
                    ? "read_csv(%s, header = true, all_varchar = true)".formatted(quoted(file))
                    : quoted(file)));
  }

  @Override
  public QueryAnswer ask(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      int width = result.getMetaData().getColumnCount();
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        List<String> cells = new ArrayList<>(width);
        for (int column = 1; column <= width; column++) {
          cells.add(String.valueOf(result.getString(column)));
        }
        rows.add(cells);
      }
      return new QueryAnswer(rows);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static String quoted(Path file) {
    return "'" + file.toString().replace("'", "''") + "'";
  }
}
