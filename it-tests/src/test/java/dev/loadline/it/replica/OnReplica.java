package dev.loadline.it.replica;

import static org.awaitility.Awaitility.await;

import dev.loadline.checkpoint.CheckpointTrigger;
import dev.loadline.connectors.internal.replica.ReplicaHandler;
import dev.loadline.connectors.jdbc.JdbcReplica;
import dev.loadline.it.fixture.PostgresServer;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.type.SchemaEdits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.awaitility.core.ConditionFactory;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Tests of the replica's handler, each in a schema of its own, which is written {@code $}. */
@Timeout(120)
abstract class OnReplica {
  static final Table PRICES = prices().build();

  final String schema = "s" + UUID.randomUUID().toString().replace("-", "");
  PostgresServer postgres;
  JdbcReplica settings;
  Segment segment = Segment.ROOT_SEGMENT;
  CheckpointTrigger trigger = token -> {};
  String projection = "copy";
  SchemaEdits edits = SchemaEdits.NONE;

  private final List<ReplicaClaim> claims = new ArrayList<>();

  @BeforeEach
  void findServer() {
    postgres = PostgresServer.shared();
    settings =
        JdbcReplica.at(postgres.url())
            .user(PostgresServer.USER)
            .password(PostgresServer.PASSWORD)
            .property("ApplicationName", schema)
            .schema(schema);
  }

  @AfterEach
  void leavesNoSessionBehind() {
    claims.forEach(ReplicaClaim::close);
    eventually().until(() -> sessions("true").isEmpty());
  }

  static Table.Builder prices() {
    return Table.named("Prices")
        .column("Symbol", ColumnType.STRING)
        .column("Price", ColumnType.INT)
        .key("Symbol")
        .partitionBy("Symbol")
        .publishChanges();
  }

  static Row price(String symbol, int price) {
    return Row.of("Symbol", symbol, "Price", price);
  }

  static ConditionFactory eventually() {
    return await().pollDelay(Duration.ZERO).atMost(Duration.ofSeconds(90));
  }

  /** As another node would: with a handler of its own. */
  ReplicaClaim claim(Table... tables) {
    ReplicaHandler replica = (ReplicaHandler) settings.build().handlers().getFirst();
    replica.follow(edits);
    replica.prepare("shop", projection, List.of(tables));
    claims.add(new ReplicaClaim(replica, segment, trigger));
    return claims.getLast();
  }

  List<String> sql(String sql) {
    return postgres.sql(sql.replace("$.", schema + "."));
  }

  List<String> storedPrices() {
    return sql("SELECT \"Symbol\" || ' ' || \"Price\" FROM $.\"Prices\" ORDER BY 1");
  }

  List<String> sessions(String condition) {
    return sql(
        "SELECT pid FROM pg_stat_activity WHERE application_name = '%s' AND %s"
            .formatted(schema, condition));
  }
}
