package dev.loadline.connectors.internal.kafka;

import static org.apache.kafka.common.config.TopicConfig.MAX_MESSAGE_BYTES_CONFIG;

import dev.loadline.connectors.internal.kafka.KafkaTopicLayout.Existing;
import dev.loadline.connectors.internal.kafka.KafkaTopicLayout.Wanted;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Brings a cluster in line with a layout. Several nodes may do so at once. */
record KafkaTopicSetup(KafkaClients clients, KafkaTopicLayout layout) {

  private static final Duration PAUSE = Duration.ofMillis(10);

  void run() {
    run(layout.topics(), layout::objectionsTo);
  }

  /** Checks the Kafka topics that exist and, only if they pass, creates the others. */
  void run(List<Wanted> topics, Function<Existing, List<String>> check) {
    List<Wanted> missing = checkExisting(topics, check);
    if (missing.isEmpty()) {
      return;
    }
    Map<String, Future<Void>> creations = new LinkedHashMap<>();
    missing.forEach(
        topic -> creations.put(topic.name(), new TopicCreation(clients, topic).start()));
    creations.forEach(
        (name, creation) -> clients.await("create the Kafka topic " + name, creation));
    // Brokers learn of a new Kafka topic a moment after it is created.
    long giveUp = System.nanoTime() + clients.deadline().toNanos();
    for (missing = checkExisting(missing, check);
        !missing.isEmpty();
        missing = checkExisting(missing, check)) {
      if (System.nanoTime() - giveUp > 0) {
        throw new KafkaSetupException(
            "The Kafka topic %s was created, but the brokers do not list it. Check their logs."
                .formatted(missing.getFirst().name()));
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }

  /** What all the Kafka topics that a claim writes take now; 0 if the brokers do not say. */
  long largestBatch() {
    KafkaTopicNames names = layout.names();
    return Stream.of(names.journal(), names.outcomes(), names.votes())
        .filter(name -> layout.segments() > 1 || !name.equals(names.votes()))
        .mapToLong(
            name -> lookUp(name).map(topic -> topic.number(MAX_MESSAGE_BYTES_CONFIG, 0)).orElse(0L))
        .min()
        .orElseThrow();
  }

  /** Returns the ones that do not exist. */
  private List<Wanted> checkExisting(List<Wanted> topics, Function<Existing, List<String>> check) {
    List<Wanted> missing = new ArrayList<>();
    List<String> objections = new ArrayList<>();
    for (Wanted topic : topics) {
      lookUp(topic.name()).map(check).ifPresentOrElse(objections::addAll, () -> missing.add(topic));
    }
    if (!objections.isEmpty()) {
      throw new KafkaSetupException(String.join("\n", objections));
    }
    return missing;
  }

  Optional<Existing> lookUp(String name) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, name);
    try {
      Map<String, TopicDescription> described =
          clients.await(
              "look up " + name, clients.admin().describeTopics(List.of(name)).allTopicNames());
      Map<ConfigResource, Config> configs =
          clients.await(
              "read the settings of " + name,
              clients.admin().describeConfigs(List.of(resource)).all());
      Map<String, String> settings = new HashMap<>();
      for (ConfigEntry entry : configs.values().iterator().next().entries()) {
        if (entry.value() != null) {
          settings.put(entry.name(), entry.value());
        }
      }
      List<List<Node>> replicas =
          described.values().iterator().next().partitions().stream()
              .map(TopicPartitionInfo::replicas)
              .toList();
      return Optional.of(new Existing(name, replicas, settings));
    } catch (KafkaFaultException e) {
      if (KafkaClients.causedBy(e, UnknownTopicOrPartitionException.class)) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
