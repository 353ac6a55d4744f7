package dev.loadline.connectors.internal.kafka;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;

/** What one replica of the journal and of the commands takes, in bytes. */
public record KafkaDiskUse(long journal, long commands) {

  /** Empty if the brokers do not say, as without the right to describe the cluster. */
  static Optional<KafkaDiskUse> of(KafkaClients clients, KafkaTopicNames names) {
    String action = "read the sizes of the Kafka topics";
    Map<TopicPartition, Long> largest = new HashMap<>();
    try {
      List<Integer> brokers =
          clients.await(action, clients.admin().describeCluster().nodes()).stream()
              .map(Node::id)
              .toList();
      for (Map<String, LogDirDescription> folders :
          clients
              .await(action, clients.admin().describeLogDirs(brokers).allDescriptions())
              .values()) {
        for (LogDirDescription folder : folders.values()) {
          folder
              .replicaInfos()
              .forEach((partition, replica) -> largest.merge(partition, replica.size(), Math::max));
        }
      }
    } catch (KafkaFaultException unknown) {
      return Optional.empty();
    }
    return largest.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new KafkaDiskUse(sum(largest, names.journal()), sum(largest, names.commands())));
  }

  private static long sum(Map<TopicPartition, Long> sizes, String topic) {
    return sizes.entrySet().stream()
        .filter(partition -> partition.getKey().topic().equals(topic))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
