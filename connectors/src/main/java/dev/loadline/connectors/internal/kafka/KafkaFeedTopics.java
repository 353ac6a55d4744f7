package dev.loadline.connectors.internal.kafka;

import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.SEGMENT_MS_CONFIG;

import dev.loadline.processor.internal.port.TokenStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The Kafka topics of the change feed and of projections' tokens. Each has a partition and a {@code
 * transactional.id} for each segment, and is created when it is first claimed. Thread-safe.
 */
public final class KafkaFeedTopics implements TokenStore {
  private static final Map<String, String> TOKENS =
      Map.of(
          CLEANUP_POLICY_CONFIG,
          "compact",
          SEGMENT_MS_CONFIG,
          Long.toString(Duration.ofHours(6).toMillis()));
  private static final byte[] TOKEN_KEY = {'t'};

  private final KafkaClients clients;
  private final KafkaTopicLayout layout;
  private final ReplicationCheck replication;

  KafkaFeedTopics(KafkaClients clients, KafkaTopicLayout layout, ReplicationCheck replication) {
    this.replication = replication;
    this.clients = clients;
    this.layout = layout;
  }

  String dataset() {
    return layout.names().dataset();
  }

  PartitionWriter claimChanges(int segment) {
    return claim(dataset() + ".changes", KafkaTopicLayout.KEPT, segment);
  }

  /** Where a feed with several Kafka topics stands. */
  PartitionWriter claimPlace(String projection, int segment) {
    return claim(tokensOf(projection) + ".sent", TOKENS, segment);
  }

  @Override
  public Lease claim(String projection, int segment) {
    String topic = tokensOf(projection);
    PartitionWriter writer = claim(topic, TOKENS, segment);
    try {
      Optional<byte[]> stored = writer.last();
      if (stored.isEmpty() && writer.extent().start() > 0) {
        throw new KafkaFaultException(
            "The Kafka topic %s has lost segment %d's token, as it does unless its cleanup.policy is compact. Delete that Kafka topic to start the projection anew."
                .formatted(topic, segment));
      }
      return new TokenLease(writer, stored);
    } catch (RuntimeException e) {
      writer.close();
      throw e;
    }
  }

  private String tokensOf(String projection) {
    return dataset() + ".tokens." + projection;
  }

  private PartitionWriter claim(String name, Map<String, String> settings, int segment) {
    return new PartitionWriter(setUp(name, settings), segment, layout.segments());
  }

  /** Creates the Kafka topic if it is missing. */
  KafkaTopic setUp(String name, Map<String, String> settings) {
    var wanted = new KafkaTopicLayout.Wanted(name, layout.segments(), settings);
    new KafkaTopicSetup(clients, layout).run(List.of(wanted), this::objectionsTo);
    KafkaTopic topic = KafkaTopic.find(clients, name, "The projection now starts anew.");
    replication.include(name);
    return topic;
  }

  private List<String> objectionsTo(KafkaTopicLayout.Existing topic) {
    return topic.partitions() >= layout.segments()
        ? List.of()
        : List.of(
            "The Kafka topic %s has %d partition(s), but needs one for each of the %d segments. Add partitions, or delete it and Loadline creates it."
                .formatted(topic.name(), topic.partitions(), layout.segments()));
  }

  private record TokenLease(PartitionWriter writer, Optional<byte[]> stored) implements Lease {
    @Override
    public void store(byte[] token) {
      writer.send(TOKEN_KEY, token);
      writer.commit();
    }

    @Override
    public void close() {
      writer.close();
    }
  }
}
