package dev.loadline.bench.contender;

import dev.loadline.bench.data.Column;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.data.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** DuckDB in this process, on a file in a folder that is its own. */
public record DuckDb(Path folder, Way way) implements SqlLoader.Database {

  /** How it keeps and replaces rows. */
  public enum Way {
    KEYED("DuckDB, primary key"),
    MERGING("DuckDB, primary key, MERGE"),
    KEYLESS("DuckDB, no key");

    public final String title;

    Way(String title) {
      this.title = title;
    }
  }

  // A commit is durable without a checkpoint, so none is timed.
  private static final String TUNING =
      "SET preserve_insertion_order = false; SET checkpoint_threshold = '100GB'";

  @Override
  public String name() {
    return way.title;
  }

  @Override
  public String settings() throws SQLException {
    try (Connection memory = DriverManager.getConnection("jdbc:duckdb:")) {
      return "%s in the benchmark's process, on a new file for each load, with all cores; read_csv with given types; %s%s"
          .formatted(
              memory.getMetaData().getDatabaseProductVersion(),
              hasKeys() ? "key columns uncompressed; " : "",
              TUNING);
    }
  }

  @Override
  public boolean hasKeys() {
    return way != Way.KEYLESS;
  }

  /** With compressed text in the key, deleting a million rows takes over a minute. */
  @Override
  public String keyColumnOptions() {
    return hasKeys() ? " USING COMPRESSION uncompressed" : "";
  }

  @Override
  public Connection openEmpty() throws IOException, SQLException {
    Folders.delete(folder);
    Path file = Files.createDirectory(folder).resolve("bench.db");
    Connection connection = DriverManager.getConnection("jdbc:duckdb:" + file);
    try (Statement statement = connection.createStatement()) {
      statement.execute(TUNING + "; PRAGMA disable_checkpoint_on_shutdown");
    }
    return connection;
  }

  @Override
  public void copy(Connection connection, Table table, Path csv) throws SQLException {
    run(connection, "INSERT INTO %s SELECT * FROM %s".formatted(table.name(), rowsOf(table)), csv);
  }

  @Override
  public void replace(Connection connection, Table table, DayFile file) throws Exception {
    if (way != Way.MERGING) {
      SqlLoader.Database.super.replace(connection, table, file);
      return;
    }
    List<Column> others = table.columns().subList(table.keyLength(), table.columns().size());
    String sql =
        """
        MERGE INTO %s AS stored USING (SELECT * FROM %s) AS fresh USING (%s)
        WHEN MATCHED THEN UPDATE SET %s
        WHEN NOT MATCHED THEN INSERT
        WHEN NOT MATCHED BY SOURCE AND stored.AsOfDate = DATE '%s' THEN DELETE
        """
            .formatted(
                table.name(),
                rowsOf(table),
                Column.list(table.key(), Column::name),
                Column.list(others, column -> "%s = fresh.%1$s".formatted(column.name())),
                file.day());
    run(connection, sql, file.path());
  }

  @Override
  public void close() {}

  private static String rowsOf(Table table) {
    return "read_csv(?, header = true, auto_detect = false, quote = '\"', escape = '\"', columns = {%s})"
        .formatted(
            Column.list(
                table.columns(),
                column -> "'%s': '%s'".formatted(column.name(), column.type().sql())));
  }

  private static void run(Connection connection, String sql, Path csv) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setString(1, csv.toString());
      statement.executeUpdate();
    }
  }
}
