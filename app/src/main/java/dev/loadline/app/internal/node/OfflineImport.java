package dev.loadline.app.internal.node;

import dev.loadline.app.internal.broker.BrokerStartException;
import dev.loadline.app.internal.node.runtime.NodeSettings;
import dev.loadline.connectors.internal.kafka.KafkaFaultException;
import dev.loadline.connectors.internal.kafka.KafkaSetupException;
import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.follow.OffsetState;
import dev.loadline.processor.internal.history.backup.DatasetImport;
import dev.loadline.processor.internal.history.maintenance.GuardedClock;
import dev.loadline.processor.internal.history.snapshot.Backup;
import dev.loadline.processor.internal.operation.SegmentActivity;
import dev.loadline.processor.internal.segment.LoaderPorts;
import dev.loadline.processor.internal.watch.WatchState;
import java.time.InstantSource;
import java.util.Map;
import java.util.function.Consumer;

/** Runs an import on a node's data folder and Kafka, without its loader. */
public final class OfflineImport {

  private OfflineImport() {}

  /**
   * See {@link DatasetImport#run}.
   *
   * @throws NodeStartException if the data folder, Kafka or the dataset does not suit
   */
  public static Map<String, Long> run(
      NodeSettings settings, Backup backup, Consumer<SegmentActivity.Progress> progress) {
    try (OpenResources parts = new OpenResources()) {
      NodeBase base = NodeBase.open(settings, parts);
      LoaderPorts ports =
          new LoaderPorts(
              base.kafka().commands(),
              base.kafka().journal(),
              new GuardedClock(InstantSource.system(), System::nanoTime),
              base.tasks(),
              base.alarms());
      Definition dataset = Definition.of(settings.dataset());
      try (DatasetImport work =
          new DatasetImport(
              dataset,
              ports,
              new OffsetState(new WatchState()),
              base.folder().path(),
              backup,
              progress)) {
        return work.run();
      }
    } catch (BrokerStartException
        | KafkaSetupException
        | KafkaFaultException
        | DatasetException e) {
      throw new NodeStartException(String.valueOf(e.getMessage()), e);
    }
  }
}
