package dev.loadline.connectors.internal.kafka;

import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MAX_MESSAGE_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_MS_CONFIG;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewTopic;

/** How a dataset's three Kafka topics are created, and what those that exist must be like. */
record KafkaTopicLayout(KafkaTopicNames names, int segments) {

  /**
   * A Kafka topic that exists. A setting that the broker does not report is not held against it.
   */
  record Existing(String name, int partitions, Map<String, String> settings) {

    long number(String setting, long fallback) {
      String value = settings.get(setting);
      return value == null ? fallback : Long.parseLong(value);
    }
  }

  List<NewTopic> topics() {
    Map<String, String> roomy =
        Map.of(MAX_MESSAGE_BYTES_CONFIG, Integer.toString(ClientSettings.MAX_MESSAGE_BYTES));
    Map<String, String> kept = new HashMap<>(roomy);
    kept.put(CLEANUP_POLICY_CONFIG, "delete");
    kept.put(RETENTION_MS_CONFIG, "-1");
    kept.put(RETENTION_BYTES_CONFIG, "-1");
    return List.of(
        topic(names.commands(), 1, kept),
        topic(names.journal(), segments, kept),
        topic(names.schemas(), 1, kept),
        topic(names.outcomes(), 1, roomy));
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
    if (topic.name().equals(names.journal()) || topic.name().equals(names.schemas())) {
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

  private static NewTopic topic(String name, int partitions, Map<String, String> settings) {
    return new NewTopic(name, Optional.of(partitions), Optional.empty()).configs(settings);
  }
}
