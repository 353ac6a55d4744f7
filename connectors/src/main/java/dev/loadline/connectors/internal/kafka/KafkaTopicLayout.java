package dev.loadline.connectors.internal.kafka;

import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MAX_MESSAGE_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_MS_CONFIG;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.Node;

/** How a dataset's Kafka topics are created, and what those that exist must be like. */
record KafkaTopicLayout(KafkaTopicNames names, int segments) {

  /** The settings under which Kafka deletes no record. */
  static final Map<String, String> KEPT =
      Map.of(
          CLEANUP_POLICY_CONFIG, "delete", RETENTION_MS_CONFIG, "-1", RETENTION_BYTES_CONFIG, "-1");

  /** A Kafka topic to create. {@link TopicCreation} adds its replicas and its room. */
  record Wanted(String name, int partitions, Map<String, String> settings) {
    Wanted {
      settings = new TreeMap<>(settings);
    }
  }

  /**
   * A Kafka topic that exists. A setting that the broker does not report is not held against it.
   *
   * @param replicas those of each partition, by its number
   */
  record Existing(String name, List<List<Node>> replicas, Map<String, String> settings) {

    int partitions() {
      return replicas.size();
    }

    long number(String setting, long fallback) {
      String value = settings.get(setting);
      return value == null ? fallback : Long.parseLong(value);
    }
  }

  List<Wanted> topics() {
    List<Wanted> topics =
        new ArrayList<>(
            List.of(
                new Wanted(names.commands(), 1, KEPT),
                new Wanted(names.journal(), segments, KEPT),
                new Wanted(names.schemas(), 1, KEPT),
                new Wanted(names.outcomes(), 1, Map.of())));
    if (segments > 1) {
      topics.add(new Wanted(names.votes(), 1, KEPT));
    }
    return topics;
  }

  /** What is wrong with the Kafka topic, each with its way forward. */
  List<String> objectionsTo(Existing topic) {
    List<String> objections = new ArrayList<>();
    if (topic.name().equals(names.journal())) {
      if (topic.partitions() != segments) {
        objections.add(
            ("The Kafka topic %s has %d partition(s), one for each segment, but the dataset has %d"
                    + " segment(s). The count is fixed when a dataset is created: set segments to"
                    + " %2$d, or give the dataset a new name.")
                .formatted(topic.name(), topic.partitions(), segments));
      }
    }
    if (List.of(names.journal(), names.schemas(), names.votes()).contains(topic.name())) {
      for (String limit : List.of(RETENTION_MS_CONFIG, RETENTION_BYTES_CONFIG)) {
        if (topic.number(limit, -1) >= 0) {
          objections.add(objection(topic, limit, "Kafka would delete part of the journal", "-1"));
        }
      }
    }
    if (!topic.name().equals(names.outcomes())
        && topic.settings().getOrDefault(CLEANUP_POLICY_CONFIG, "").contains("compact")) {
      objections.add(
          objection(topic, CLEANUP_POLICY_CONFIG, "compaction would drop records", "delete"));
    }
    if (!topic.name().equals(names.commands())
        && topic.number(MAX_MESSAGE_BYTES_CONFIG, Long.MAX_VALUE) < ClientSettings.BATCH_BYTES) {
      String enough = ClientSettings.BATCH_BYTES + " or more";
      objections.add(
          objection(topic, MAX_MESSAGE_BYTES_CONFIG, "a large commit would not fit", enough));
    }
    return objections;
  }

  private static String objection(Existing topic, String setting, String harm, String wanted) {
    return "The Kafka topic %s has %s=%s, so %s. Set it to %s."
        .formatted(topic.name(), setting, topic.settings().get(setting), harm, wanted);
  }
}
