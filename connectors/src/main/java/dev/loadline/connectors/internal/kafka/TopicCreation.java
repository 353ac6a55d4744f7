package dev.loadline.connectors.internal.kafka;

import static org.apache.kafka.common.config.TopicConfig.MAX_MESSAGE_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG;

import dev.loadline.checkpoint.internal.fault.Causes;
import dev.loadline.connectors.internal.kafka.KafkaTopicLayout.Wanted;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;

/**
 * Creates a Kafka topic as durable and as roomy as the cluster allows. A cluster tells its limits
 * only by refusing, so this asks for the best first, and then for less. The list of brokers would
 * not do for the replicas: it leaves out one that is restarting.
 */
record TopicCreation(KafkaClients clients, Wanted topic) {

  private static final int MIB = 1024 * 1024;

  /** Matched exactly, since a denied right is a subclass of one of them. */
  private static final Set<Class<?>> REFUSALS =
      Set.of(
          PolicyViolationException.class,
          InvalidConfigurationException.class,
          InvalidRequestException.class);

  /** Completes once the Kafka topic exists, whoever has created it. */
  CompletableFuture<Void> start() {
    return ask(ReplicationRules.MOST_REPLICAS, 0);
  }

  private CompletableFuture<Void> ask(int replicas, int choice) {
    return clients
        .admin()
        .createTopics(List.of(choices(replicas).get(choice)))
        .all()
        .toCompletionStage()
        .toCompletableFuture()
        .exceptionallyCompose(failure -> askForLess(replicas, choice, Causes.root(failure)));
  }

  private CompletableFuture<Void> askForLess(int replicas, int choice, Throwable failure) {
    if (failure instanceof TopicExistsException) {
      return CompletableFuture.allOf();
    }
    if (failure instanceof InvalidReplicationFactorException && replicas > 1) {
      return ask(replicas - 1, choice);
    }
    if (!REFUSALS.contains(failure.getClass())) {
      return CompletableFuture.failedFuture(failure);
    }
    if (choice + 1 < choices(replicas).size()) {
      return ask(replicas, choice + 1);
    }
    throw new KafkaFaultException(
        "The cluster refuses to create the Kafka topic %s (%s). Ask its operator to create it, with %d partition(s) and the settings %s."
            .formatted(
                topic.name(), clients.explain(failure), topic.partitions(), topic.settings()),
        failure);
  }

  /** The best first. Room is given up before durability, and what is left out is the cluster's. */
  private List<NewTopic> choices(int replicas) {
    var inSync =
        Map.entry(MIN_IN_SYNC_REPLICAS_CONFIG, Integer.toString(ReplicationRules.inSync(replicas)));
    var clean = Map.entry(UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "false");
    Optional<Short> factor = Optional.of((short) replicas);
    return Stream.of(
            sizes(factor, Map.ofEntries(inSync, clean)),
            sizes(factor, Map.ofEntries(inSync)),
            sizes(factor, Map.ofEntries(clean)),
            sizes(factor, Map.of()),
            sizes(Optional.empty(), Map.of()))
        .flatMap(List::stream)
        .toList();
  }

  private List<NewTopic> sizes(Optional<Short> replicas, Map<String, String> durability) {
    List<NewTopic> requests = new ArrayList<>();
    for (int bytes : List.of(ClientSettings.MAX_MESSAGE_BYTES, 8 * MIB, 4 * MIB, 2 * MIB, 0)) {
      Map<String, String> settings = new HashMap<>(topic.settings());
      settings.putAll(durability);
      if (bytes > 0) {
        settings.put(MAX_MESSAGE_BYTES_CONFIG, Integer.toString(bytes));
      }
      requests.add(
          new NewTopic(topic.name(), Optional.of(topic.partitions()), replicas).configs(settings));
    }
    return requests;
  }
}
