package dev.loadline.app.internal.node;

import dev.loadline.app.internal.node.runtime.NodeSettings;
import dev.loadline.connectors.internal.files.CodecLibraries;
import dev.loadline.connectors.internal.kafka.ContextLoader;
import dev.loadline.connectors.internal.kafka.KafkaDataset;
import dev.loadline.connectors.internal.kafka.KnownLogins;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.internal.history.recovery.SegmentStores;
import dev.loadline.store.internal.rocks.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;

/**
 * What a loader, or an import, stands on: the locked data folder, threads to lend, and Kafka.
 *
 * @param client what a client of that Kafka needs, with any password
 */
record NodeBase(
    DataFolder folder,
    ExecutorService tasks,
    ScheduledExecutorService alarms,
    Map<String, String> client,
    KafkaDataset kafka) {

  static NodeBase open(NodeSettings settings, OpenResources parts) {
    Dataset dataset = settings.dataset();
    DataFolder folder =
        parts.add("data folder", DataFolder.lock(settings.dataDir(), settings.lifetime()));
    folder.checkFreeFor(dataset.name());
    // Opened before Kafka and so closed after it: a segment that is still busy by then cannot
    // commit a failure that the closed pools caused.
    ExecutorService tasks = Pools.tasks(parts);
    ScheduledExecutorService alarms = Pools.alarms(parts);
    loadLibraries(folder, tasks, parts);
    Map<String, String> client = startBroker(settings, folder, parts);
    KafkaDataset kafka =
        parts.add(
            "Kafka client",
            ContextLoader.with(
                settings.broker().plugins(),
                () -> KafkaDataset.connect(dataset.name(), dataset.segments(), client)));
    folder.belongTo(dataset.name());
    return new NodeBase(folder, tasks, alarms, client, kafka);
  }

  private static Map<String, String> startBroker(
      NodeSettings settings, DataFolder folder, OpenResources parts) {
    return switch (settings.broker()) {
      case NodeSettings.External external -> KnownLogins.complete(external.properties());
      case NodeSettings.Embedded embedded ->
          parts
              .add("embedded broker", new NodeBroker(folder, embedded, settings.lifetime()))
              .clientProperties();
    };
  }

  /** The store meets a failure of its own library again. The folder stays locked until it loads. */
  private static void loadLibraries(DataFolder folder, Executor tasks, OpenResources parts) {
    Path libraries = SegmentStores.nativeFolder(folder.path());
    try {
      parts.add("codecs' libraries", CodecLibraries.unpackIn(libraries));
    } catch (IOException e) {
      throw new NodeStartException(
          "Native libraries cannot be unpacked in %s (%s). Make room there, or choose another data folder."
              .formatted(libraries, e),
          e);
    }
    CompletableFuture<?> loading =
        CompletableFuture.runAsync(() -> Stores.loadLibrary(libraries), tasks)
            .exceptionally(failure -> null);
    parts.<AutoCloseable>add("store's library", loading::join);
  }
}
