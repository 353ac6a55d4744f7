package dev.loadline.it.oracle;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.fixture.PostgresServer;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.sql.SqlQuery;
import dev.loadline.sql.internal.operator.Execution;
import dev.loadline.sql.internal.operator.OperatorCompiler;
import dev.loadline.sql.internal.operator.QueryMemory;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.parallel.QueryResources;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Loadline and a PostgreSQL with the sample tables, to which each change is made alike. */
final class Engines implements AutoCloseable {

  static final List<Table> TABLES = SampleTable.ALL.stream().map(SampleTable::declaration).toList();

  private static final SqlQuery.Limits LIMITS =
      new SqlQuery.Limits(Duration.ofMinutes(1), 10_000_000);

  private static final long TINY_MEMORY = 96 << 10;

  private final Connection postgres;
  private final TestLoader loader;

  /** Takes a connection from {@link #connect}, and empties its tables. */
  Engines(Connection postgres, Dataset dataset) {
    this.postgres = postgres;
    SampleTable.ALL.forEach(table -> execute("TRUNCATE " + table.name()));
    loader = TestLoader.of(dataset);
  }

  /** A session with sample tables of its own. */
  static Connection connect() throws SQLException {
    Connection connection = PostgresServer.shared().connect();
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET TIME ZONE 'UTC'; SET statement_timeout = '10s'");
      for (SampleTable table : SampleTable.ALL) {
        statement.execute(table.creation());
      }
    }
    return connection;
  }

  /** The sample tables, each with a topic of its name. */
  static DatasetBuilder dataset() {
    DatasetBuilder dataset = Dataset.named("oracle");
    for (Table table : TABLES) {
      dataset.addTable(table);
      dataset.addTopic(Topic.named(table.name(), Source.inline()).into(table.name()).build());
    }
    return dataset;
  }

  TestLoader loader() {
    return loader;
  }

  void load(SampleTable table, Map<String, Object> scope, List<Row> rows) {
    run(Command.load(table.name()), table, scope, rows);
    upsert(table, rows);
  }

  void replace(SampleTable table, Map<String, Object> scope, List<Row> rows) {
    run(Command.replace(table.name()).all(scope.isEmpty()).allowEmpty(true), table, scope, rows);
    delete(table, scope);
    upsert(table, rows);
  }

  void unload(SampleTable table, Map<String, Object> scope) {
    run(Command.unload(table.name()).all(!scope.containsKey("d")), table, scope, List.of());
    delete(table, scope);
  }

  /** Runs a command in Loadline alone. */
  void run(Command.Builder command, SampleTable table, Map<String, Object> scope, List<Row> rows) {
    loader.supply(table.name(), rows);
    scope.forEach(command::scope);
    assertThat(loader.run(command.build()).errors()).isEmpty();
  }

  ResultTable askLoadline(String sql) {
    List<Row> rows = new ArrayList<>();
    SqlQuery.prepare(sql, TABLES).run(loader, Instant.EPOCH, LIMITS, rows::add);
    return ResultTable.of(rows);
  }

  /** With so little memory that sorts, groups and joins go to disk. */
  ResultTable askLoadlineToSpill(String sql) {
    List<List<?>> rows = new ArrayList<>();
    try (Execution run =
        new Execution(
            loader::query,
            Instant.EPOCH,
            () -> {},
            new QueryMemory(TINY_MEMORY),
            QueryResources.of(loader))) {
      run.execute(
          OperatorCompiler.compileQuery(
              dev.loadline.sql.internal.plan.Statement.planQuery(sql, TABLES)),
          row -> rows.add(Arrays.asList(row.clone())));
    } catch (StatementException e) {
      // One group's values, as a percentile's, have to fit.
      if (sql.matches("(?s).*(percentile_|_agg).*") && e.reason().contains("cannot spill")) {
        return askLoadline(sql);
      }
      throw e;
    }
    return ResultTable.ofValues(rows);
  }

  /** Empty if PostgreSQL refuses the statement, or fails on a row. */
  Optional<ResultTable> askPostgres(String sql) {
    try (Statement statement = postgres.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      return Optional.of(ResultTable.of(rows));
    } catch (SQLException e) {
      if (e.getSQLState().startsWith("08")) {
        throw new IllegalStateException(e);
      }
      if (Seeds.IS_VERBOSE) {
        System.out.println(
            "PostgreSQL: " + e.getMessage().lines().findFirst().orElse("") + "\n  " + sql);
      }
      return Optional.empty();
    }
  }

  void execute(String sql) {
    try (Statement statement = postgres.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    loader.close();
  }

  private void upsert(SampleTable table, List<Row> rows) {
    if (!rows.isEmpty()) {
      execute(
          "INSERT INTO %s VALUES %s ON CONFLICT (%s) DO UPDATE SET %s"
              .formatted(
                  table.name(),
                  rows.stream()
                      .map(row -> row.toMap().values().stream().map(Engines::quoted))
                      .map(cells -> cells.collect(joining(",", "(", ")")))
                      .collect(joining(",")),
                  String.join(", ", table.key()),
                  table.columns().keySet().stream()
                      .map(column -> column + " = excluded." + column)
                      .collect(joining(", "))));
    }
  }

  private void delete(SampleTable table, Map<String, Object> scope) {
    StringBuilder sql = new StringBuilder("DELETE FROM " + table.name() + " WHERE true");
    scope.forEach((column, value) -> sql.append(" AND " + column + " = " + quoted(value)));
    execute(sql.toString());
  }

  private static String quoted(@Nullable Object value) {
    return switch (value) {
      case null -> "NULL";
      case double[] vector -> quoted(Arrays.toString(vector).replace('[', '{').replace(']', '}'));
      default -> "'" + value + "'";
    };
  }
}
