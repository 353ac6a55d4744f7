package dev.loadline.bench.contender;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loadline.bench.data.Digest;
import dev.loadline.bench.data.ShapeTable;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;

/** A node's replica of the trades, in a schema of its own. */
public final class PostgresReplica implements AutoCloseable {
  private static final String TRADES = "replica.\"Trades\"";

  private final BenchmarkNodeProcess process;
  private final Connection connection;

  /** Adds the replica to the dataset file of a node that has yet to start. */
  public PostgresReplica(LoadlineNode node, PostgresContender server) throws Exception {
    process = node.process();
    Files.writeString(
        process.folder().resolve("loadline.yaml"),
        "projections: {copy: {jdbc: {url: \"%s\", schema: replica}}}\n".formatted(server.url()),
        StandardOpenOption.APPEND);
    connection = DriverManager.getConnection(server.url());
  }

  /** Waits for the node's projections, and leaves the table as a new one is. */
  public void empty() throws Exception {
    await(
        () -> {
          try (InputStream body = process.get("/v1/projections")) {
            return new ObjectMapper()
                .readTree(body).findValuesAsText("lag").stream().allMatch("0"::equals);
          }
        });
    try (Statement statement = connection.createStatement()) {
      statement.execute("TRUNCATE " + TRADES);
      statement.execute("CHECKPOINT");
    }
  }

  /** Has the node copy its current rows, and returns once they are committed. */
  public void copy() throws Exception {
    String before = position();
    process.post("/v1/projections/copy/reset?rows=true", "").close();
    await(() -> !position().equals(before));
  }

  public Digest digest(ShapeTable table) throws SQLException {
    try (Statement select = connection.createStatement()) {
      return SqlLoader.digest(table, select.executeQuery("SELECT * FROM " + TRADES));
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private String position() throws SQLException {
    try (Statement select = connection.createStatement();
        ResultSet row = select.executeQuery("SELECT token FROM replica.loadline_positions")) {
      row.next();
      return row.getString(1);
    }
  }

  private static void await(Callable<Boolean> done) throws Exception {
    long start = System.nanoTime();
    while (!done.call()) {
      if (System.nanoTime() - start > Programs.PATIENCE.toNanos()) {
        throw new IllegalStateException("The replica did not catch up.");
      }
      Thread.sleep(10);
    }
  }
}
