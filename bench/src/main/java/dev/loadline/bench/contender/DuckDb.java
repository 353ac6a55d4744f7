package dev.loadline.bench.contender;

import dev.loadline.bench.data.Column;
import dev.loadline.bench.data.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;

/** DuckDB in this process, on a file in a folder that is its own. */
public record DuckDb(Path folder, boolean hasKeys) implements SqlLoader.Database {

  public static final String KEYED = "DuckDB, primary key";
  public static final String KEYLESS = "DuckDB, no key";

  // A commit is durable without a checkpoint, so none is timed.
  private static final String TUNING =
      "SET preserve_insertion_order = false; SET checkpoint_threshold = '100GB'";

  @Override
  public String name() {
    return hasKeys ? KEYED : KEYLESS;
  }

  @Override
  public String settings() throws SQLException {
    try (Connection memory = DriverManager.getConnection("jdbc:duckdb:")) {
      return "%s in the benchmark's process, on a new file for each load, with all cores; read_csv with given types; %s"
          .formatted(memory.getMetaData().getDatabaseProductVersion(), TUNING);
    }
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
    String sql =
        """
        INSERT INTO %s SELECT * FROM read_csv(
          ?, header = true, auto_detect = false, quote = '"', escape = '"', columns = {%s})
        """
            .formatted(
                table.name(),
                Column.list(
                    table.columns(),
                    column -> "'%s': '%s'".formatted(column.name(), column.type().sql())));
    try (PreparedStatement insert = connection.prepareStatement(sql)) {
      insert.setString(1, csv.toString());
      insert.executeUpdate();
    }
  }

  @Override
  public void close() {}
}
