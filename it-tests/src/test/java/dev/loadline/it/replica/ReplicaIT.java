package dev.loadline.it.replica;

import static dev.loadline.it.replica.OnReplica.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.PostgresServer;
import dev.loadline.it.fixture.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built program with a replica in a PostgreSQL of its own. */
class ReplicaIT {
  private static final String DATASET =
      """
      name: risk
      segments: 2
      tables:
        Trades:
          columns: {Day: date, Id: string, Quantity: int, Reviewed: boolean}
          key: [Day, Id]
          partitionBy: Day
          changes: true
        Days: {columns: {Day: date}, key: [Day], partitionBy: Day, changes: true}
      topics:
        trades: {inline: {}, table: Trades}
      triggers:
        days: {distinct: {from: Trades, into: Days}}
        review: {class: dev.loadline.it.replica.Review}
      """;

  private static final String REPLICA =
      """
      projections:
        warehouse:
          jdbc: {url: "${URL}", user: loader, password: "${PASSWORD}"}
          start: %s
      """;

  /** Notes each write to Trades, and fails a commit after which Trades and Days disagree. */
  private static final String AUDIT =
      """
      CREATE TABLE audit (n serial, row text);
      CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF EXISTS ((SELECT "Day" FROM "Trades" EXCEPT TABLE "Days")
            UNION (TABLE "Days" EXCEPT SELECT "Day" FROM "Trades")) THEN
          RAISE 'Trades and Days disagree';
        END IF;
        IF TG_OP <> 'DELETE' THEN
          INSERT INTO audit (row) VALUES (concat_ws(' ', NEW."Day", NEW."Id", NEW."Quantity"));
        END IF;
        RETURN NULL;
      END $$;
      CREATE CONSTRAINT TRIGGER noted AFTER INSERT OR UPDATE OR DELETE ON "Trades"
        DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note()""";

  private PostgresServer postgres;
  private Program program;
  private Path folder;
  private NodeProcess node;

  @BeforeEach
  void prepare(@TempDir Path folder) throws IOException {
    this.folder = folder;
    postgres = PostgresServer.create();
    program =
        Program.in(folder).with("URL", postgres.url()).with("PASSWORD", PostgresServer.PASSWORD);
    String jar =
        Files.createDirectories(folder.resolve("plugins")).resolve("review.jar").toString();
    String classes = Review.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    String entry = Review.class.getName().replace('.', '/') + ".class";
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "cf", jar, "-C", classes, entry);
  }

  @AfterEach
  void stop() {
    if (node != null) {
      node.close();
    }
    postgres.close();
  }

  @Test
  void eachOperationArrivesOnceAndWholeThroughAKillAndARestartOfTheDatabase() throws SQLException {
    start(REPLICA.formatted("journal"));
    replace(5, 5, 1);
    awaitAgreement();
    assertThat(replicated()).containsExactly("2026-01-05 t0 5 true");
    postgres.sql(AUDIT);

    replace(5, 8, 1);
    awaitAgreement();
    assertThat(replicated()).containsExactly("2026-01-05 t0 8 false");

    try (Connection blocker = postgres.connect()) {
      blocker.setAutoCommit(false);
      blocker.createStatement().execute("LOCK \"Days\" IN SHARE MODE");
      IntStream.range(6, 10).forEach(day -> replace(day, 1, 50));
      eventually().until(() -> !postgres.sql("SELECT 1 FROM pg_locks WHERE NOT granted").isEmpty());
      node.close();
    }
    assertThat(replicated()).hasSize(1);
    node = program.startNode();
    awaitAgreement();

    postgres.stop();
    IntStream.range(6, 9).forEach(day -> replace(day, 2, 20));
    send(
        "{\"operation\": \"UNLOAD\", \"topics\": [\"trades\"], \"scope\": {\"Day\": \"2026-01-09\"}}");
    eventually().until(() -> node.get("/v1/projections").body().contains("database"));
    postgres.start();
    awaitAgreement();

    assertThat(replicated()).hasSize(1 + 3 * 20);
    assertThat(postgres.sql("SELECT row FROM audit"))
        .hasSize(1 + 4 * 50 + 3 * 20)
        .doesNotHaveDuplicates();
    assertThat(node.process().err()).doesNotContain(PostgresServer.PASSWORD, "disagree");
  }

  @Test
  void itStartsFromTheCurrentRowsAndIsMendedByAResetOrAfterItsTablesAreLost() {
    start("");
    IntStream.range(5, 9).forEach(day -> replace(day, 1, 3));
    node.process().terminate();
    start(REPLICA.formatted("rows"));
    awaitAgreement();

    postgres.sql("UPDATE \"Trades\" SET \"Id\" = 'stray' WHERE \"Id\" = 't0'");
    assertThat(program.run("reset", "warehouse", "--rows").status()).isZero();
    awaitAgreement();

    node.process().terminate();
    postgres.sql("DROP TABLE \"Trades\"");
    node = program.startNode();
    awaitAgreement();
    assertThat(replicated()).hasSize(12);
  }

  @Test
  void aDatasetThatBeginsAnewReplacesWhatItsNamesakeLeft() {
    start(REPLICA.formatted("journal"));
    IntStream.range(0, 6).forEach(quantity -> replace(5, quantity, 2));
    awaitAgreement();
    node.close();

    node = program.startNode("--data-dir", folder.resolve("anew").toString());
    replace(5, 1, 1);

    awaitAgreement();
    assertThat(replicated()).containsExactly("2026-01-05 t0 1 true");
  }

  private void start(String projections) {
    program.write("loadline.yaml", DATASET + projections);
    node = program.startNode();
  }

  private void replace(int day, int quantity, int trades) {
    String rows =
        IntStream.range(0, trades)
            .mapToObj(
                id ->
                    "{\"Id\": \"t%s\", \"Quantity\": %s, \"Reviewed\": true}"
                        .formatted(id, quantity))
            .collect(joining(","));
    send(
        "{\"operation\": \"REPLACE\", \"topics\": [\"trades\"], \"scope\": {\"Day\": \"2026-01-0%s\"}, \"rows\": [%s]}"
            .formatted(day, rows));
  }

  private void send(String command) {
    NodeProcess.Response outcome = node.post("/v1/commands?wait=90s", command);
    assertThat(outcome.json().path("status").asText()).as(outcome.body()).isEqualTo("OK");
  }

  private List<String> replicated() {
    return postgres.sql(
        "SELECT concat_ws(' ', \"Day\", \"Id\", \"Quantity\", \"Reviewed\"::text) FROM \"Trades\" ORDER BY \"Day\", \"Id\"");
  }

  private void awaitAgreement() {
    List<String> trades = node.rows("Trades", "Day", "Id", "Quantity", "Reviewed");
    eventually()
        .ignoreException(IllegalStateException.class)
        .untilAsserted(() -> assertThat(replicated()).isEqualTo(trades));
    assertThat(postgres.sql("SELECT * FROM \"Days\" ORDER BY 1"))
        .isEqualTo(node.rows("Days", "Day"));
  }
}
