package dev.loadline.it.jdbc;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static dev.loadline.processor.command.ErrorCode.SOURCE_FAILED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.loadline.connectors.jdbc.JdbcSource;
import dev.loadline.it.fixture.FaultyLink;
import dev.loadline.it.fixture.FaultyLink.Fault;
import dev.loadline.it.fixture.PostgresServer;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.RowFilter;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import dev.loadline.store.internal.StoreException;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** After each of these, the base class also finds that the server no longer runs the query. */
class QueryFaultsIT extends OnPostgres {

  private static final String ENDLESS = "(SELECT generate_series(1, 1000000000000) AS id) s";
  private static final String STALLS_AT_ROW_250 =
      "SELECT id, pg_sleep(CASE id WHEN 250 THEN 600 ELSE 0 END) FROM " + ENDLESS;

  @Test
  void loadsAResultOfManyFetches() {
    jdbcOptions = "fetchSize: 100";

    succeeded(load("SELECT generate_series(1, 20001) AS id"));

    assertThat(column("Id")).hasSize(20_001).startsWith(1L).endsWith(20_001L);
  }

  @Test
  void readsEarlyRowsBeforeALateOneFailsAndLoadsNone() {
    jdbcOptions = "fetchSize: 100";

    assertThat(loadsNothing(load("SELECT id, 1 / (5050 - id) AS x FROM " + ENDLESS)))
        .isEqualTo(
            "Topic t: The query failed after row 5000: ERROR: division by zero (SQL state 22012). Nothing was loaded. Fix the query or the data that it reads.");
  }

  @Test
  void givesUpAnEndlessResultAtItsFirstBadRow() {
    Outcome outcome = load("SELECT id + 0.5 AS id FROM " + ENDLESS);

    assertThat(failure(ErrorCode.BAD_VALUE, outcome)).startsWith("Topic t, row 1: Id \"1.5\"");
  }

  @Test
  void cancelsAWaitingQueryWhenAnotherTopicFails() {
    otherTopics = "first: {table: T, inline: {}}";
    define("SELECT 1 AS id, pg_sleep(600)");
    loader.supply(
        "first",
        fetch -> {
          awaitSleep();
          throw new IOException("gone");
        });

    assertThat(loadsNothing(loader.run(Command.load("first", "t").build()))).contains("gone");
  }

  @Test
  void cancelsAQueryThatPassesItsLimitAfterItsFirstRows() {
    jdbcOptions = "fetchSize: 100\n      timeouts: {query: 1s}";

    assertThat(loadsNothing(load(STALLS_AT_ROW_250)))
        .matches(
            "Topic t: The query passed its limit of 1s, and was cancelled.*\\. Nothing was loaded. Make it faster, or raise timeouts.query.");
  }

  @Test
  void cancelsAQueryThatStaysSilent() {
    jdbcOptions = "timeouts: {socket: 500ms}";

    assertThat(loadsNothing(load(STALLS_AT_ROW_250)))
        .isEqualTo(
            "Topic t: The database was silent for 500ms. Nothing was loaded. Check the network, or raise timeouts.socket for a slow query.");
  }

  @Test
  void aCutConnectionLoadsNothing() throws IOException {
    jdbcOptions = "fetchSize: 100";

    assertThat(loadsNothing(loadThrough(Fault.CUT, 50_000)))
        .matches(
            "Topic t: The connection to the database was lost after row \\d+00: .*\\(SQL state 08006\\). Nothing was loaded. Send the command again.");
  }

  @Test
  void aLinkThatFallsSilentLoadsNothing() throws IOException {
    jdbcOptions = "fetchSize: 100\n      timeouts: {socket: 1s}";

    assertThat(loadsNothing(loadThrough(Fault.SILENCE, 50_000)))
        .startsWith("Topic t: The database was silent for 1s after row ");
  }

  @Test
  void givesUpOnALoginThatIsNeverAnswered() throws IOException {
    jdbcOptions = "timeouts: {connect: 200ms}";

    assertThat(loadsNothing(loadThrough(Fault.SILENCE, 0)))
        .isEqualTo(
            "Topic t: The database gave no connection within 200ms. Nothing was loaded. Check url and the network, or raise timeouts.connect.");
  }

  @Test
  void aKilledBackendLoadsNothing() {
    jdbcOptions = "fetchSize: 100";
    CompletableFuture<Outcome> outcome =
        CompletableFuture.supplyAsync(() -> load(STALLS_AT_ROW_250));
    awaitSleep();

    postgres.sql("SELECT pg_terminate_backend(pid) " + SESSIONS);

    assertThat(loadsNothing(outcome.join()))
        .startsWith("Topic t: The connection to the database was lost after row 200: ")
        .contains("terminating connection due to administrator command");
  }

  @Test
  void loadsAgainOnceTheServerIsBack() {
    postgres.stop();
    try {
      assertThat(loadsNothing(load("SELECT 1 AS id")))
          .startsWith("Topic t: Cannot connect to the database: Connection to 127.0.0.1:");
    } finally {
      postgres.start();
    }

    succeeded(loader.run(Command.load("t").build()));
  }

  @Test
  void namesARefusedLogin() {
    password = "not-the-password";

    assertThat(loadsNothing(load("SELECT 1 AS id")))
        .isEqualTo(
            "Topic t: Cannot connect to the database: FATAL: password authentication failed for user \"loader\" (SQL state 28P01). Nothing was loaded. Check url, user and password, and that the database is up.");
  }

  @Test
  void doesNotBlameTheQueryForAFaultOfTheStore() {
    Source source =
        JdbcSource.of(url, "SELECT id FROM " + ENDLESS)
            .user(PostgresServer.USER)
            .password(password)
            .build();
    RowFilter diskFull =
        (row, context) -> {
          throw new StoreException("disk full", new IOException());
        };
    loader =
        TestLoader.of(
            Dataset.named("test")
                .addTable(Table.named("T").column("Id", ColumnType.LONG).key("Id").build())
                .addTopic(
                    Topic.named("t", source)
                        .channel(Channel.into("T").where(diskFull).build())
                        .build())
                .build());

    assertThatIllegalStateException()
        .isThrownBy(() -> loader.run(Command.load("t").build()))
        .withMessageContainingAll("has stopped", "disk full");
  }

  @Test
  void cannotWrite() {
    postgres.sql("CREATE TABLE kept AS SELECT 1 AS id");

    assertThat(loadsNothing(load("DELETE FROM kept RETURNING id")))
        .contains("cannot execute DELETE in a read-only transaction");
  }

  private Outcome loadThrough(Fault fault, long afterBytes) throws IOException {
    try (FaultyLink link = new FaultyLink(postgres.port(), fault, afterBytes)) {
      url = PostgresServer.urlAt(link.port());
      return load("SELECT id FROM " + ENDLESS);
    }
  }

  private void awaitSleep() {
    eventually().until(() -> postgres.sql("SELECT wait_event " + SESSIONS).contains("PgSleep"));
  }

  private String loadsNothing(Outcome outcome) {
    assertThat(column("Id")).isEmpty();
    return failure(SOURCE_FAILED, outcome);
  }
}
