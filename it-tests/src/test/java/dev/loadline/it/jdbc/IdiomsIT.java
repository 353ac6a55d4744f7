package dev.loadline.it.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.it.fixture.PostgresServer;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.sql.SqlException;
import dev.loadline.sql.SqlQuery;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Everyday queries give what PostgreSQL gives: times of the same type, and numbers to 11 digits.
 */
class IdiomsIT {

  private static final String SET_UP =
      """
      SET TIME ZONE 'UTC';
      CREATE TEMPORARY TABLE Trades (Id int, Day date, Book text, Qty int, Amount numeric(18,2),
        Pv float8, Booked timestamp, Seen timestamptz, Settled date, Note text);
      CREATE TEMPORARY TABLE Books (Book text, Desk text);
      CREATE TEMPORARY TABLE Prices (At timestamp, Book text, Price float8);
      INSERT INTO Trades VALUES
        (1, '2026-01-05', 'EQ', 10, 1.15, 0.5, '2026-01-05 09:15:30.25', '2026-01-05 23:30Z', '2026-01-07', 'alpha beta 12'),
        (2, '2026-01-05', 'EQ', 20, -2.25, 12.345, '2026-01-05 17:00', '2026-07-01 00:00:01.5Z', NULL, 'Bob'),
        (3, '2026-01-06', 'FX', NULL, NULL, NULL, '2026-01-06 00:00', NULL, NULL, NULL),
        (4, '2026-01-31', 'FX', 7, 0.50, -3.75, '2026-01-31 23:59:59', '1969-12-31 12:00:00.5Z', '2026-02-02', 'a,b "c"'),
        (5, '2026-02-01', NULL, 20, 1234.50, 99.9, '2026-02-01 12:00', '2026-02-01 12:00Z', NULL, 'café');
      INSERT INTO Books VALUES ('EQ', 'Cash'), ('IR', 'Rates');
      INSERT INTO Prices VALUES ('2026-01-05 09:00', 'EQ', 1), ('2026-01-05 17:00', 'EQ', 2), ('2026-01-20', 'FX', 3);
      """;
  private static final Map<String, String> TYPES =
      Map.of(
          "int4", "int",
          "text", "string",
          "numeric", "decimal(18,2)",
          "float8", "double",
          "timestamptz", "instant");
  private static final List<Table> TABLES = new ArrayList<>();

  private static Connection postgres;
  private static TestLoader loader;

  @BeforeAll
  static void fill() throws SQLException {
    postgres = PostgresServer.shared().connect();
    DatasetBuilder dataset = Dataset.named("desk");
    List<Command> loads = new ArrayList<>();
    try (Statement statement = postgres.createStatement()) {
      statement.execute(SET_UP);
      for (String name : List.of("Trades", "Books", "Prices")) {
        ResultSet stored = statement.executeQuery("SELECT * FROM " + name);
        Table.Builder columns = Table.named(name);
        for (int i = 1; i <= stored.getMetaData().getColumnCount(); i++) {
          String type = stored.getMetaData().getColumnTypeName(i);
          columns.column(
              stored.getMetaData().getColumnName(i),
              ColumnType.parse(TYPES.getOrDefault(type, type)));
        }
        Table table = columns.key(stored.getMetaData().getColumnName(1)).build();
        TABLES.add(table);
        dataset.addTable(table).addTopic(Topic.named(name, Source.inline()).into(name).build());
        loads.add(
            Command.load(name)
                .rows(rows(stored).stream().map(each -> row(table, each)).toArray(Row[]::new))
                .build());
      }
    }
    loader = TestLoader.of(dataset.build());
    loads.forEach(load -> assertThat(loader.run(load).errors()).isEmpty());
  }

  @AfterAll
  static void close() throws SQLException {
    if (loader != null) {
      loader.close();
      postgres.close();
    }
  }

  static List<String> idioms() throws IOException {
    try (InputStream file = IdiomsIT.class.getResourceAsStream("/idioms.sql")) {
      return new String(file.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isEmpty() && !line.startsWith("--"))
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("idioms")
  void answersAsPostgresDoes(String line) throws SQLException {
    String[] refused = line.split(" => ", -1);
    if (refused.length > 1) {
      assertThatThrownBy(() -> ask(refused[0]))
          .isInstanceOf(SqlException.class)
          .hasMessageContaining(refused[1]);
      return;
    }
    List<String> forms = List.of(line.split(" <=> ", -1));
    try (Statement statement = postgres.createStatement()) {
      List<String> expected = texts(rows(statement.executeQuery(forms.getLast())));
      if (line.matches(".*ORDER BY [^()]*")) {
        assertThat(ask(forms.getFirst())).isEqualTo(expected);
      } else {
        assertThat(ask(forms.getFirst())).containsExactlyInAnyOrderElementsOf(expected);
      }
    }
  }

  private static List<String> ask(String sql) {
    List<List<Object>> rows = new ArrayList<>();
    SqlQuery.prepare(sql, TABLES)
        .run(
            loader,
            Instant.now(),
            new SqlQuery.Limits(Duration.ofMinutes(1), 1000),
            row -> rows.add(new ArrayList<>(row.toMap().values())));
    return texts(rows);
  }

  private static Row row(Table table, List<Object> values) {
    Map<String, Object> row = new LinkedHashMap<>();
    table.columnNames().forEach(name -> row.put(name, values.get(row.size())));
    return Row.from(row);
  }

  private static List<List<Object>> rows(ResultSet result) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    while (result.next()) {
      List<Object> row = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        row.add(result.getObject(i) == null ? null : value(result, i));
      }
      rows.add(row);
    }
    return rows;
  }

  private static Object value(ResultSet result, int column) throws SQLException {
    return switch (result.getMetaData().getColumnTypeName(column)) {
      case "date" -> result.getObject(column, LocalDate.class);
      case "timestamp" -> result.getObject(column, LocalDateTime.class);
      case "timestamptz" -> result.getObject(column, OffsetDateTime.class).toInstant();
      case String type when type.startsWith("_") || type.equals("interval") ->
          result.getString(column);
      default -> result.getObject(column);
    };
  }

  private static List<String> texts(List<List<Object>> rows) {
    return rows.stream()
        .map(row -> row.stream().map(IdiomsIT::text).collect(Collectors.joining("|")))
        .toList();
  }

  private static String text(Object value) {
    return switch (value) {
      case null -> "(null)";
      case Number number ->
          new BigDecimal(number.toString(), new MathContext(11))
              .stripTrailingZeros()
              .toPlainString();
      case double[] vector ->
          Arrays.stream(vector).mapToObj(IdiomsIT::text).collect(Collectors.joining(",", "{", "}"));
      default -> value.toString();
    };
  }
}
