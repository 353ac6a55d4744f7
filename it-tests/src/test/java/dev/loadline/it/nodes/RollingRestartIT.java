package dev.loadline.it.nodes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.node.NodeStartException;
import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.loader.Reading;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.util.List;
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
  void aNewTableCanBeReadWhileAnOldNodeStillRunsASegment() {
    Node old = serve("old", stock(2));
    Node upgraded = serve("upgraded", withReturns());
    awaitShares(List.of(old, upgraded), 1, 1);
    for (int shop = 0; shop < 8; shop++) {
      run(upgraded, delivery(shop));
    }

    try (Reading tables = upgraded.reads().read(new Freshness.Current(), PATIENCE)) {
      assertThat(tables.query("Stock").list()).hasSize(8);
      assertThat(tables.query("Open").list()).hasSizeBetween(1, 7);
    }
    assertThat(rows(old)).hasSize(8);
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
