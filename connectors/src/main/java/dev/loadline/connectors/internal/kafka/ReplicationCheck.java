package dev.loadline.connectors.internal.kafka;

import dev.loadline.connectors.internal.kafka.KafkaTopicLayout.Existing;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.errors.AuthorizationException;

/** Finds the Kafka topics of a dataset that its cluster could keep more safely. Thread-safe. */
public final class ReplicationCheck {

  /** A commit is acknowledged once it is here, and reaches the journal's partition after that. */
  private static final String TRANSACTIONS = "__transaction_state";

  private final KafkaClients clients;
  private final KafkaTopicSetup setup;
  private final Set<String> topics = new CopyOnWriteArraySet<>();

  ReplicationCheck(KafkaClients clients, KafkaTopicLayout layout) {
    this.clients = clients;
    this.setup = new KafkaTopicSetup(clients, layout);
    layout.topics().forEach(topic -> include(topic.name()));
    include(TRANSACTIONS);
  }

  void include(String topic) {
    topics.add(topic);
  }

  /**
   * Asks the brokers. Each fault ends with the commands that mend it.
   *
   * @throws KafkaFaultException if they do not answer
   */
  public List<String> faults() {
    List<Node> brokers = List.copyOf(clients.await("list the brokers", clients.brokers()));
    if (brokers.size() < 2) {
      return List.of();
    }
    ReplicationRules replication =
        new ReplicationRules(brokers, clients.servers().replaceAll("\\s", ""));
    return topics.stream()
        .flatMap(name -> lookUp(name).flatMap(replication::faultOf).stream())
        .toList();
  }

  private Optional<Existing> lookUp(String name) {
    try {
      return setup.lookUp(name);
    } catch (KafkaFaultException e) {
      if (!name.equals(TRANSACTIONS) || !KafkaClients.causedBy(e, AuthorizationException.class)) {
        throw e;
      }
      // A node needs no right to it, and asking again would fill the cluster's audit log.
      topics.remove(name);
      return Optional.empty();
    }
  }
}
