package dev.loadline.it.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.Certificate;
import dev.loadline.it.fixture.Installed;
import dev.loadline.it.fixture.Program;
import dev.loadline.it.fixture.SharedBroker;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
@ExtendWith(SharedBroker.Resolver.class)
class PostgresClientsIT {

  private static final String ENDLESS =
      "SELECT count(*) FROM generate_series(1, 900000) a(x), generate_series(1, 900000) b(y) WHERE x + y < 0";

  @TempDir static Path folder;
  private static Warehouse warehouse;

  @BeforeAll
  static void start(SharedBroker broker) throws IOException {
    warehouse = new Warehouse(folder, broker, "");
  }

  @AfterAll
  static void stop() {
    warehouse.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"preferQueryMode=simple", "binaryTransfer=false", "prepareThreshold=-1"})
  void everyTypeGoesOutAndComesBackAsAParameter(String mode) throws SQLException {
    List<Object> values =
        List.of(
            1,
            "Zoë 'x'",
            9007199254740993L,
            0.1,
            new BigDecimal("-10000.05"),
            new BigDecimal("0.0000000007"),
            true,
            LocalDate.of(1999, 12, 31));
    try (Connection connection = warehouse.connect(mode);
        PreparedStatement query =
            connection.prepareStatement(
                "SELECT * FROM Kinds WHERE Id = ? AND Name = ? AND Big = ? AND \"Real\" = ? AND Money = ? AND Wide = ? AND Flag = ? AND Day = ? AND Day = ? AND \"Local\" > ? AND Moment = ? AND Id = ANY(?) OR Id = 2 ORDER BY Id")) {
      for (int i = 0; i < values.size(); i++) {
        query.setObject(i + 1, values.get(i));
      }
      // With these, the driver adds an offset that only a bound parameter may have.
      boolean isBound = !mode.contains("simple");
      query.setObject(9, isBound ? Date.valueOf("1999-12-31") : values.getLast());
      query.setObject(
          10, isBound ? Timestamp.valueOf("2026-01-05 10:00:00") : "2026-01-05 10:00:00");
      query.setObject(11, OffsetDateTime.parse("1970-01-01T00:59:59.5+01:00"));
      query.setArray(12, connection.createArrayOf("int4", new Integer[] {1, 7}));
      ResultSet rows = query.executeQuery();

      assertThat(rows.next()).isTrue();
      assertThat(cells(rows).subList(0, 7)).isEqualTo(values.subList(0, 7));
      assertThat(rows.getObject("Day", LocalDate.class)).isEqualTo(values.getLast());
      assertThat(rows.getObject("Local", LocalDateTime.class))
          .isEqualTo("2026-01-05T10:00:00.123456");
      assertThat(rows.getObject("Moment", OffsetDateTime.class))
          .isEqualTo("1969-12-31T23:59:59.5Z");
      assertThat((Double[]) rows.getArray("Risk").getArray()).containsExactly(1.5, -2.0);
      assertThat(rows.getMetaData().getScale(5)).isEqualTo(2);
      assertThat(rows.next()).isTrue();
      assertThat(cells(rows).subList(1, 11)).containsOnlyNulls();
    }
  }

  @Test
  void metadataListsTablesColumnsAndKeys() throws SQLException {
    try (Connection connection = warehouse.connect("")) {
      DatabaseMetaData data = connection.getMetaData();

      assertThat(column(data.getSchemas(), "TABLE_SCHEM")).contains("public");
      assertThat(column(data.getTables(null, "public", "%", new String[] {"TABLE"}), "TABLE_NAME"))
          .containsExactly("Kinds", "Stock");
      assertThat(column(data.getColumns(null, "public", "Stock", "%"), "TYPE_NAME"))
          .containsExactly("int4", "text", "int8");
      assertThat(column(data.getPrimaryKeys(null, "public", "Stock"), "COLUMN_NAME"))
          .containsExactly("Shop", "Item");
      assertThat(column(data.getIndexInfo(null, "public", "Stock", true, true), "COLUMN_NAME"))
          .containsExactly("Shop", "Item");
      assertThat(column(data.getTablePrivileges(null, "public", "Stock"), "PRIVILEGE"))
          .containsExactly("SELECT");
      assertThat(column(data.getColumnPrivileges(null, "public", "Stock", "%"), "PRIVILEGE"))
          .containsOnly("SELECT");
      assertThat(column(data.getImportedKeys(null, "public", "Stock"), "FK_NAME")).isEmpty();
      assertThat(column(data.getTypeInfo(), "TYPE_NAME")).contains("numeric");
      assertThat(connection.getSchema()).isEqualTo("public");
      assertThat(connection.getTransactionIsolation())
          .isEqualTo(Connection.TRANSACTION_REPEATABLE_READ);
      assertThat(connection.isValid(10)).isTrue();
    }
  }

  @Test
  void aTransactionReadsOneStateOfAllSegmentsFromItsFirstQueryOn() throws SQLException {
    try (Connection connection = warehouse.connect("")) {
      connection.setAutoCommit(false);
      assertThat(values(connection, "SELECT count(*) FROM Kinds")).containsExactly("2");

      for (int shop = 0; shop < 4; shop++) {
        warehouse.load(
            "{\"operation\": \"LOAD\", \"topics\": [\"stock\"], \"scope\": {\"Shop\": %s}, \"rows\": [{\"Item\": \"tea\", \"Qty\": 1}]}"
                .formatted(shop));
      }

      assertThat(values(connection, "SELECT count(*) FROM Stock")).containsExactly("0");
      connection.commit();
      assertThat(values(connection, "SELECT count(*) FROM Stock")).containsExactly("4");
    }
  }

  @Test
  void cursorsRestBetweenFetchesAndHoldNoTurn() throws SQLException {
    try (Connection connection = warehouse.connect("")) {
      connection.setAutoCommit(false);
      List<ResultSet> cursors = new ArrayList<>();
      for (int i = 0; i < 6; i++) {
        Statement statement = connection.createStatement();
        statement.setFetchSize(700);
        cursors.add(statement.executeQuery("SELECT x FROM generate_series(1, 20000) s(x)"));
      }
      assertThat(warehouse.runningQueries()).isZero();
      for (ResultSet cursor : cursors) {
        assertThat(column(cursor, "x"))
            .isEqualTo(IntStream.rangeClosed(1, 20000).mapToObj(String::valueOf).toList());
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      SELECT '😀', Nmae FROM Kinds              | 42703 | Position: 13
      SELECT * FROM Knids                      | 42P01 | Kinds
      SELECT 1 / (Id - 1) FROM Kinds           | 22012 | zero
      DELETE FROM Kinds                        | 25006 | Rows change through commands
      CREATE TABLE t (a int)                   | 25006 | Rows change through commands
      SET TIME ZONE 'Asia/Tokyo'               | 0A000 | always UTC
      SET loadline.max_rows = 1; TABLE Kinds   | 54000 | more than 1 rows
      """)
  void aFailureHasItsCodeAndSpoilsOnlyItsTransaction(String sql, String state, String words)
      throws SQLException {
    try (Connection connection = warehouse.connect("")) {
      connection.setAutoCommit(false);

      assertFails(() -> connection.createStatement().execute(sql), state, words);
      assertFails(() -> values(connection, "SELECT 1"), "25P02", "ROLLBACK");
      connection.rollback();
      assertThat(values(connection, "SELECT Id FROM Kinds")).hasSize(2);
    }
  }

  @Test
  void aQueryEndsOnACancelAtItsTimeLimitAndWhenItsClientLeaves() throws Exception {
    try (Connection connection = warehouse.connect("");
        Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(1);
      assertFails(() -> statement.execute(ENDLESS), "57014", "cancelled");
      statement.setQueryTimeout(0);
      assertFails(
          () -> statement.execute("SET statement_timeout = 50; " + ENDLESS),
          "57014",
          "time limit of 50 ms");
      assertThat(values(connection, "SHOW statement_timeout"))
          .as("as before the failure")
          .containsExactly("60s");

      Thread.ofVirtual().start(new FutureTask<>(() -> statement.execute(ENDLESS)));
      await().until(() -> warehouse.runningQueries() == 1);
      connection.abort(Runnable::run);
      await().until(() -> warehouse.runningQueries() == 0);
    }
  }

  @Test
  void anIdleTransactionIsEndedWithAnError() throws IOException {
    try (RawClient client = RawClient.signedIn(warehouse.port)) {
      client.query("SET idle_in_transaction_session_timeout = '100ms'; BEGIN; SELECT 1");

      assertThat(client.readToTheEnd())
          .contains("FATAL", "25P03", "The transaction was idle for 100ms");
    }
  }

  @Test
  void sessionsAreLimited() throws SQLException {
    List<Connection> open = new ArrayList<>();
    try {
      assertFails(
          () -> {
            while (open.size() <= 100) {
              open.add(warehouse.connect(""));
            }
          },
          "53300",
          "100 sessions");
    } finally {
      for (Connection connection : open) {
        connection.close();
      }
    }
    await().ignoreExceptions().untilAsserted(() -> warehouse.connect("").close());
  }

  @Test
  void aWrongPasswordAndAMissingLoginGetNothing() throws IOException {
    assertFails(
        () ->
            DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + warehouse.port + "/x",
                "me",
                Warehouse.TOKEN + "x"),
        "28P01",
        "loadline token");
    try (RawClient client = RawClient.started(warehouse.port)) {
      client.query("SELECT Name FROM Kinds");
      assertThat(client.readToTheEnd()).contains("must sign in").doesNotContain("Zo");
    }
  }

  @Test
  void aDamagedMessageGetsAClearErrorOrItsAnswer() throws IOException {
    Random random = new Random(7);
    try (RawClient client = RawClient.signedIn(warehouse.port)) {
      for (int round = 0; round < 1500; round++) {
        List<byte[]> bodies =
            new ArrayList<>(
                List.of(
                    RawClient.body(
                        "",
                        "SELECT Name FROM Kinds WHERE Money < $1 AND Id = ANY($2) AND Day < $3",
                        (short) 3,
                        1700,
                        1007,
                        1082),
                    RawClient.body(
                        "", "", (short) 1, (short) 1, (short) 3, 10, (short) 1, 0, (short) 0,
                        (short) 5, 28, 1, 0, 23, 1, 1, 4, 1, 4, 9, (short) 1, (short) 1),
                    RawClient.body('P', ""),
                    RawClient.body("", 0)));
        int damaged = random.nextInt(bodies.size());
        byte[] body = bodies.get(damaged);
        if (round > 0 && random.nextBoolean()) {
          body[random.nextInt(body.length)] = (byte) random.nextInt();
        } else if (round > 0) {
          bodies.set(damaged, Arrays.copyOf(body, random.nextInt(body.length + 3)));
        }
        for (int i = 0; i < bodies.size(); i++) {
          client.send("PBDE".charAt(i), bodies.get(i));
        }
        client.send('S', new byte[0]);

        assertThat(client.readUntilReady())
            .as("round " + round)
            .doesNotContain("XX000", "Exception")
            .containsAnyOf(round == 0 ? "Zo" : "SELECT ", round == 0 ? "Zo" : "ERROR");
      }
      client.write(RawClient.body('Q', Integer.MAX_VALUE));
      assertThat(client.readToTheEnd()).contains("08P01", "the limit is 4194304");
    }
    try (RawClient browser = new RawClient(warehouse.port)) {
      browser.write("GET ".getBytes(StandardCharsets.UTF_8));
      assertThat(browser.readToTheEnd()).contains("This port speaks PostgreSQL's protocol.");
    }
  }

  @Test
  void psqlListsAndDescribesTables() {
    String out =
        shell(
            Installed.psql()
                + " -X -v ON_ERROR_STOP=1 -v FETCH_COUNT=1 -c '\\dt' -c '\\d \"Stock\"' -c '\\l' -c '\\dn' -c 'SELECT Name, Moment, Risk FROM Kinds; -- the end'");

    assertThat(out)
        .containsPattern("public +\\| Kinds +\\| table")
        .containsPattern("Qty +\\| bigint")
        .contains(
            "PRIMARY KEY, btree (\"Shop\", \"Item\")",
            "1969-12-31 23:59:59.500+00 | {1.5,-2.0}",
            "(2 rows)");
  }

  @Test
  void psycopgAndSqlAlchemyReadTypesCursorsAndKeys() {
    String out =
        shell(
            Installed.python()
                + """
         - <<'END'
        import datetime, decimal, pandas, psycopg, sqlalchemy
        with psycopg.connect() as connection:
            query = "SELECT * FROM Kinds WHERE Id = ANY(%s) AND Day = %s AND Money = %b AND Name = %s"
            values = [[1], datetime.date(1999, 12, 31), decimal.Decimal("-10000.05"), "Zo\\u00eb 'x'"]
            text, binary = [connection.cursor(binary=each).execute(query, values, prepare=True).fetchall() for each in (False, True)]
            print(text == binary, *text[0][2:], sep="|")
            print(connection.execute("SELECT array_agg(Name), array_agg(Money) FROM Kinds", binary=True).fetchone()[1])
            with connection.transaction(), connection.cursor("named") as cursor:
                print(cursor.execute("SELECT Id FROM Kinds WHERE Id > %s", [0]).fetchmany(1), cursor.fetchall())
        engine = sqlalchemy.create_engine("postgresql://")
        names = sqlalchemy.inspect(engine)
        print(sorted(names.get_table_names()), names.get_pk_constraint("Stock")["constrained_columns"])
        print(pandas.read_sql_table("Kinds", engine).shape)
        END
        """);

    assertThat(out.lines())
        .containsExactly(
            "True|9007199254740993|0.1|-10000.05|7E-10|True|1999-12-31|2026-01-05 10:00:00.123456|1969-12-31 23:59:59.500000+00:00|[1.5, -2.0]",
            "[Decimal('-10000.05'), None]",
            "[(1,)] [(2,)]",
            "['Kinds', 'Stock'] ['Shop', 'Item']",
            "(2, 11)");
  }

  @Test
  void withTlsOnlyTlsIsTaken(@TempDir Path own, SharedBroker broker) throws Exception {
    Certificate.writeTo(own);
    try (Warehouse secure =
            new Warehouse(
                own,
                broker,
                ", tls: {keyStore: node.p12, password: " + Certificate.PASSWORD + "}");
        Connection connection =
            secure.connect("sslmode=verify-full&sslrootcert=" + own.resolve("node.pem"))) {
      assertThat(values(connection, "SELECT Id FROM Kinds")).hasSize(2);
      assertFails(() -> secure.connect("sslmode=disable"), "28000", "only connections with TLS");
    }
  }

  private static String shell(String script) {
    Call.Result result =
        Program.in(folder)
            .with("PGHOST", "127.0.0.1")
            .with("PGPORT", "" + warehouse.port)
            .with("PGUSER", "me")
            .with("PGPASSWORD", Warehouse.TOKEN)
            .shell(script);
    assertThat(result.status()).as(result.err()).isZero();
    return result.out();
  }

  private static void assertFails(ThrowingCallable call, String state, String words) {
    assertThatThrownBy(call)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo(state));
  }

  private static List<String> values(Connection connection, String sql) throws SQLException {
    ResultSet rows = connection.createStatement().executeQuery(sql);
    return column(rows, rows.getMetaData().getColumnLabel(1));
  }

  private static List<String> column(ResultSet rows, String name) throws SQLException {
    List<String> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getString(name));
    }
    return values;
  }

  private static List<Object> cells(ResultSet row) throws SQLException {
    List<Object> cells = new ArrayList<>();
    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
      cells.add(row.getObject(i));
    }
    return cells;
  }
}
