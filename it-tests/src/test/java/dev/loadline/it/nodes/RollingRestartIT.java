package dev.loadline.it.nodes;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.app.internal.client.NodeClient;
import dev.loadline.app.internal.client.QueryCalls;
import dev.loadline.app.internal.client.RowAnswer;
import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.node.NodeStartException;
import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.app.internal.protocol.QueryLimits;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.sql.Sql;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class RollingRestartIT extends Shops {

  @Test
  void aNewTopicWorksInEverySegmentWhileAnOldNodeStillRuns() {
    Node old = start("old", withOpen());
    Node upgraded = start("upgraded", withReturns());
    awaitShares(List.of(old, upgraded), 1, 1);

    for (int shop = 0; shop < 8; shop++) {
      Command.Builder command =
          Command.load("returns").scope("Shop", shop).rows(Row.of("Item", "nails"));
      assertThat(run(old, command).status()).isEqualTo(Outcome.Status.OK);
    }

    assertThat(running(upgraded)).containsExactly(0, 1);
    assertThat(rows(upgraded)).hasSize(8);
    old.close();
    assertThatThrownBy(() -> start("old", withOpen()))
        .isInstanceOf(NodeStartException.class)
        .hasMessageContaining("differs in trigger open, topic returns. Nothing was changed.");
    awaitShares(List.of(upgraded, start("old", withReturns())), 1, 1);
  }

  @Test
  void aNewDerivedTableIsReadOnceEverySegmentHasFilledIt() {
    Node old = serve("old", stock(2));
    Node upgraded = serve("upgraded", withReturns());
    awaitShares(List.of(old, upgraded), 1, 1);
    for (int shop = 0; shop < 8; shop++) {
      run(upgraded, delivery(shop));
    }

    try (Reading tables = upgraded.reads().read(new Freshness.Current(), PATIENCE)) {
      assertThat(tables.query("Stock").list()).hasSize(8);
      assertThatThrownBy(() -> tables.query("Open").list())
          .hasMessageContaining("its trigger has yet to run there");
    }
    assertThat(rows(old)).hasSize(8);

    old.close();
    awaitShares(List.of(upgraded), 2);
    assertThat(count(upgraded, "Open")).isEqualTo(8);
  }

  @Test
  void aFailedBackfillShowsOnEveryNodeUntilTheDataIsCorrected() {
    Node first = start("a", withOpen());
    run(first, delivery(0));
    run(first, delivery(1));
    first.close();
    Supplier<DatasetBuilder> dividing =
        () ->
            withOpen()
                .addTrigger(
                    "open", Sql.trigger("SELECT Shop FROM Stock WHERE 9 / Shop > 0", "Open"));
    List<Node> nodes = List.of(serve("a", dividing.get()), serve("b", dividing.get()));
    awaitShares(nodes, 1, 1);

    var everyOpenShop =
        new QueryCalls.Selection("Open", List.of(), OptionalLong.empty(), new Freshness.Current());
    for (Node node : nodes) {
      NodeClient client = clientOf(node);
      for (ThrowingCallable read :
          List.<ThrowingCallable>of(
              () -> count(node, "Open"),
              () -> new QueryCalls(client).rows(everyOpenShop, RowAnswer.JSON),
              () ->
                  new QueryCalls(client)
                      .sql(
                          "SELECT * FROM Open",
                          List.of(),
                          QueryLimits.DEFAULT,
                          new Freshness.Stale(),
                          RowAnswer.JSON))) {
        assertThatThrownBy(read)
            .hasMessageContainingAll("Table Open is out of date", "trigger open", "by zero");
      }
      assertThat(client.status().faults()).singleElement().asString().contains("by zero");
      assertThat(node.segmentTroubles()).isEmpty();
      assertThat(rows(node)).hasSize(2);
    }
    assertThat(nodes)
        .filteredOn(node -> !node.troubles().isEmpty())
        .singleElement()
        .extracting(Node::metrics, InstanceOfAssertFactories.STRING)
        .containsPattern("loadline_ready\\{.*} 0")
        .containsPattern("loadline_stale_triggers\\{.*backfill_failed.*} 1");

    run(nodes.getFirst(), Command.unload("deliveries").scope("Shop", 0));

    for (Node node : nodes) {
      assertThat(count(node, "Open")).isOne();
      eventually().until(() -> node.troubles().isEmpty());
    }
  }

  private static long count(Node node, String table) {
    try (Reading tables = node.reads().read(new Freshness.Current(), PATIENCE)) {
      return tables.query(table).count();
    }
  }

  private DatasetBuilder withOpen() {
    return stock(2)
        .addTable(
            Table.named("Open")
                .column("Shop", ColumnType.INT)
                .key("Shop")
                .partitionBy("Shop")
                .build());
  }

  private DatasetBuilder withReturns() {
    return withOpen()
        .addTopic(Topic.named("returns", Source.inline()).into("Stock").build())
        .addTrigger("open", DataOperationTrigger.distinct("Stock", "Open"));
  }
}
