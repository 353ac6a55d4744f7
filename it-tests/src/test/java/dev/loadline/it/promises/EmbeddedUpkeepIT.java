package dev.loadline.it.promises;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.app.Loadline;
import dev.loadline.it.fixture.SharedBroker;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.Snapshots;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.processor.trigger.Transaction;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What an application can do for the node that it embeds. */
@ExtendWith(SharedBroker.Resolver.class)
class EmbeddedUpkeepIT {

  /** Claims to derive from its input alone, but counts its own runs. */
  private static final class Counter implements DataOperationTrigger {
    private final AtomicInteger runs = new AtomicInteger();

    @Override
    public Set<String> inputs() {
      return Set.of("Stock");
    }

    @Override
    public Set<String> outputs() {
      return Set.of("Runs");
    }

    @Override
    public boolean isRebuilding() {
      return true;
    }

    @Override
    public void run(Transaction transaction, OperationContext context) {
      transaction.replace("Runs", Condition.all(), List.of(Row.of("Run", runs.incrementAndGet())));
    }
  }

  @Test
  void takesASnapshotAndFindsADerivedTableThatIsWrong(SharedBroker broker, @TempDir Path folder) {
    Path copies = folder.resolve("copies");
    Dataset dataset =
        Dataset.named(broker.newDatasetName())
            .addTable(Table.named("Stock").column("Item", ColumnType.STRING).key("Item").build())
            .addTable(Table.named("Runs").column("Run", ColumnType.INT).key("Run").build())
            .addTopic(Topic.named("deliveries", Source.inline()).into("Stock").build())
            .addTrigger("counter", new Counter())
            .snapshots(Snapshots.in(copies))
            .build();

    try (Loadline node =
        Loadline.start(dataset, folder.resolve("data"), broker.clientProperties(Map.of()))) {
      Command nails = Command.load("deliveries").rows(Row.of("Item", "nails")).build();
      assertThat(node.client().run(nails, Duration.ofSeconds(60)).failed()).isFalse();

      node.snapshot();

      assertThat(copies).isDirectoryRecursivelyContaining(Files::isRegularFile);
      assertThat(node.verify()).singleElement().asString().contains("Runs");
    }
  }
}
