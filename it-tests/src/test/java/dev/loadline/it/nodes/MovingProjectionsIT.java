package dev.loadline.it.nodes;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.app.internal.node.Node;
import dev.loadline.it.feed.FoldedFeed;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.projection.Projection;
import dev.loadline.processor.projection.RowChanged;
import dev.loadline.processor.source.Source;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.axonframework.messaging.eventhandling.annotation.EventHandler;
import org.junit.jupiter.api.Test;

/** Projections whose segments move between nodes. */
class MovingProjectionsIT extends Shops {
  @Test
  void aStuckProjectionHoldsUpNoLoadOrHandOverAndTheFeedHasEachOperationOnce() throws IOException {
    Clerk stuck = new Clerk();
    Clerk quick = new Clerk();
    quick.open.complete(true);
    Node a = start("a", published(stuck));
    Node b;
    try {
      IntStream.range(0, 8).forEach(shop -> run(a, delivery(shop)));
      eventually().until(() -> stuck.shops.size() == 2);

      b = start("b", published(quick));
      IntStream.range(8, 16).forEach(shop -> run(a, delivery(shop)));
      awaitShares(List.of(a, b), 1, 1);
      eventually().untilAsserted(() -> assertThat(b.projections().flush(PATIENCE)).isEmpty());
      assertThat(stuck.shops).hasSize(2);
      assertThat(quick.shops).isNotEmpty().doesNotHaveDuplicates();
    } finally {
      stuck.open.complete(true);
    }

    a.close();
    IntStream.range(16, 24).forEach(shop -> run(b, delivery(shop)));
    awaitShares(List.of(b), 2);
    eventually().untilAsserted(() -> assertThat(b.projections().flush(PATIENCE)).isEmpty());

    List<Integer> handled = new ArrayList<>(stuck.shops);
    handled.addAll(quick.shops);
    assertThat(handled).hasSameElementsAs(IntStream.range(0, 24).boxed().toList());
    List<String> operations = new ArrayList<>();
    for (int segment : List.of(0, 1)) {
      operations.addAll(new FoldedFeed(broker.plain(), name, segment).operations);
    }
    assertThat(operations).hasSize(24).doesNotHaveDuplicates();
  }

  private DatasetBuilder published(Clerk clerk) {
    return Dataset.named(name)
        .segments(2)
        .addTable(
            Table.named("Stock")
                .column("Shop", ColumnType.INT)
                .column("Item", ColumnType.STRING)
                .key("Shop", "Item")
                .partitionBy("Shop")
                .publishChanges()
                .build())
        .addTopic(Topic.named("deliveries", Source.inline()).into("Stock").build())
        .addProjection("clerk", Projection.of(clerk));
  }

  /** Notes each change's shop, and then waits until it is opened. */
  public static final class Clerk {
    private final Queue<Integer> shops = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Boolean> open = new CompletableFuture<>();

    @EventHandler
    public void on(RowChanged change) {
      shops.add((Integer) change.row().get("Shop"));
      open.join();
    }
  }
}
