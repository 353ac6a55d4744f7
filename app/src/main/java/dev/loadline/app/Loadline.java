package dev.loadline.app;

import dev.loadline.app.internal.config.DatasetFile;
import dev.loadline.app.internal.node.Lifetime;
import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.node.NodeSettings;
import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.connectors.client.LoadlineClient;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.internal.feed.ProjectionStatus;
import dev.loadline.processor.internal.loader.Reading;
import dev.loadline.store.Tables;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A node inside the application: the same commit path as {@code loadline run}, with no HTTP.
 * Thread-safe. Each {@code start} returns once every segment has recovered, and throws if one
 * cannot.
 */
public final class Loadline implements AutoCloseable {

  private final Node node;
  private final LoadlineClient client;

  private Loadline(Node node, LoadlineClient client) {
    this.node = node;
    this.client = client;
  }

  /** Starts a dataset file, with the plug-ins beside it. */
  public static Loadline start(Path datasetFile) {
    DatasetFile file = DatasetFile.read(datasetFile, System.getenv());
    return file.kafka()
        .map(kafka -> start(file.dataset(), file.dataDir(), kafka))
        .orElseGet(() -> start(file.dataset(), file.dataDir()));
  }

  /** Starts a dataset on the embedded broker, which also keeps its data in the folder. */
  public static Loadline start(Dataset dataset, Path dataDir) {
    return start(dataset, dataDir, new NodeSettings.Embedded(0));
  }

  /** Starts a dataset on the Kafka cluster that these client properties lead to. */
  public static Loadline start(Dataset dataset, Path dataDir, Map<String, String> kafkaProperties) {
    return start(dataset, dataDir, new NodeSettings.External(Map.copyOf(kafkaProperties)));
  }

  private static Loadline start(Dataset dataset, Path dataDir, NodeSettings.Broker broker) {
    Node node = Node.start(new NodeSettings(dataset, dataDir, broker, Set.of(), Lifetime.LASTING));
    try {
      node.recovered().join();
      List<String> troubles = node.troubles();
      if (!troubles.isEmpty()) {
        throw new IllegalStateException(String.join("\n", troubles));
      }
      Map<String, String> kafka =
          broker instanceof NodeSettings.External(var properties)
              ? properties
              : Map.of("bootstrap.servers", node.bootstrapServers());
      return new Loadline(node, LoadlineClient.connect(dataset.name(), kafka));
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
  }

  /** Short for {@link LoadlineClient#run} on {@link #client}. */
  public Outcome run(Command command, Duration limit) {
    return client.run(command, limit);
  }

  /** A client of this node's dataset, which is closed with the node. */
  public LoadlineClient client() {
    return client;
  }

  /**
   * Reads on one snapshot of each segment, which has the rows of every outcome so far. Rows stay
   * usable after the reader returns; queries and cursors do not.
   */
  public <T> T read(Function<Tables, T> reader) {
    try (Reading tables = node.reads().read(new Freshness.Current(), Protocol.READ_PATIENCE)) {
      return reader.apply(tables);
    }
  }

  /** Takes a snapshot of each segment that this node owns, and throws if one fails. */
  public void snapshot() {
    node.snapshots().owned().forEach(segment -> segment.take());
  }

  /** Checks this node's segments as {@code loadline verify} does: a text for each problem. */
  public List<String> verify() {
    return node.snapshots().verify().stream()
        .flatMap(segment -> segment.findings().stream())
        .map(finding -> String.join("\n", finding.lines()))
        .toList();
  }

  /**
   * Waits until the Kafka feed and each projection hold every outcome so far, or have a fault.
   *
   * @return a sentence for each that does not hold them; none when all do
   */
  public List<String> awaitProjections(Duration limit) {
    return node.projections().flush(limit).stream().map(ProjectionStatus::trouble).toList();
  }

  /** Where other producers find the dataset's Kafka. */
  public String bootstrapServers() {
    return node.bootstrapServers();
  }

  /** A sentence for each segment that is not working; none when all is well. */
  public List<String> troubles() {
    return node.troubles();
  }

  /** Lets each segment finish its step and releases it. */
  @Override
  public void close() {
    try (node;
        client) {
      node.drain();
    }
  }
}
