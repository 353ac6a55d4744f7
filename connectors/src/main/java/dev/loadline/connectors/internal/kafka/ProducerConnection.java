package dev.loadline.connectors.internal.kafka;

import java.util.Map;
import java.util.Set;

/** A producer's side of a dataset's Kafka topics. It creates none, and leaves the journal alone. */
public final class ProducerConnection implements AutoCloseable {

  private final KafkaClients clients;
  private final CommandSender sender;

  private ProducerConnection(KafkaClients clients, KafkaTopicNames names) {
    Set<String> topics =
        clients.await("list the Kafka topics", clients.admin().listTopics().names());
    if (!topics.contains(names.commands())) {
      throw new KafkaSetupException(
          "There is no Kafka topic %s. Check the dataset's name, or start a node, which creates it."
              .formatted(names.commands()));
    }
    this.clients = clients;
    sender = new CommandSender(clients, names);
  }

  /** Throws as {@link KafkaDataset#connect} does. */
  public static ProducerConnection open(String dataset, Map<String, String> clientProperties) {
    KafkaTopicNames names = new KafkaTopicNames(dataset);
    return KafkaClients.open(
        names,
        KnownLogins.complete(clientProperties),
        clients -> new ProducerConnection(clients, names));
  }

  public CommandSender sender() {
    return sender;
  }

  @Override
  public void close() {
    sender.closeForGood();
    clients.close();
  }
}
