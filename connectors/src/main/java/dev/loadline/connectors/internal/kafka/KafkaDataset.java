package dev.loadline.connectors.internal.kafka;

import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.cluster.GroupParticipant;
import dev.loadline.processor.internal.port.CommandStream;
import dev.loadline.processor.internal.port.Journal;
import dev.loadline.processor.internal.port.StreamIdentity;
import dev.loadline.processor.source.Source;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A dataset's Kafka topics. Thread-safe. Close its streams and claims before closing it.
 *
 * <p>The command stream and the journal are the ones found by {@link #connect}. If either Kafka
 * topic is replaced later, using it throws {@link KafkaFaultException}.
 */
public final class KafkaDataset implements AutoCloseable {

  private static final String LOST_COMMANDS =
      "Restore the broker's data, or give the dataset a new name and send its commands again.";
  private static final String LOST_JOURNAL =
      "Restore the broker's data, or give the dataset a new name and load it again.";

  private final KafkaClients clients;
  private final KafkaCommandStream commands;
  private final KafkaJournal journal;
  private final JournalEnds journalEnds;
  private final CommandSender sender;
  private final KafkaFeedTopics feedTopics;
  private final ReplicationCheck replication;
  private final List<RowTopicReader> rowReaders = new CopyOnWriteArrayList<>();

  private KafkaDataset(KafkaClients clients, KafkaTopicLayout layout) {
    new KafkaTopicSetup(clients, layout).run();
    String clusterId =
        clients.await("read the cluster's id", clients.admin().describeCluster().clusterId());
    KafkaTopic commandTopic = KafkaTopic.find(clients, layout.names().commands(), LOST_COMMANDS);
    KafkaTopic journalTopic = KafkaTopic.find(clients, layout.names().journal(), LOST_JOURNAL);
    // Asking for offsets waits for a leader. Without one, a sender's first batch is refused, and
    // its second may then be accepted out of order.
    var unused = commandTopic.extents();
    this.clients = clients;
    this.commands = new KafkaCommandStream(commandTopic, identity(clusterId, commandTopic), false);
    this.journal = new KafkaJournal(journalTopic, identity(clusterId, journalTopic), layout);
    this.journalEnds = new JournalEnds(journalTopic);
    this.replication = new ReplicationCheck(clients, layout);
    this.feedTopics = new KafkaFeedTopics(clients, layout, replication);
    this.sender = new CommandSender(clients, layout.names());
  }

  /**
   * Checks the dataset's Kafka topics, and creates those that are missing.
   *
   * @throws IllegalArgumentException if {@link ClientProperties#check} does
   * @throws KafkaSetupException if Kafka cannot be reached or a Kafka topic is unsuitable
   */
  public static KafkaDataset connect(
      String datasetName, int segments, Map<String, String> clientProperties) {
    if (segments < 1) {
      throw new IllegalArgumentException("A dataset needs a segment, but has " + segments + ".");
    }
    KafkaTopicLayout layout = new KafkaTopicLayout(new KafkaTopicNames(datasetName), segments);
    return KafkaClients.open(
        layout.names(), clientProperties, clients -> new KafkaDataset(clients, layout));
  }

  public CommandStream commands() {
    return commands;
  }

  /** The commands, which replace any earlier ones if this is the id of their Kafka topic. */
  public CommandStream commandsAccepting(@Nullable String topicId) {
    StreamIdentity identity = commands.identity();
    return new KafkaCommandStream(commands.topic(), identity, identity.streamId().equals(topicId));
  }

  /**
   * Enters the dataset's group of nodes. From then on, only its leave lets a segment be claimed.
   */
  public KafkaGroup join(GroupParticipant node) {
    return journal.join(node);
  }

  public Journal journal() {
    return journal;
  }

  public Optional<KafkaDiskUse> diskUse() {
    return KafkaDiskUse.of(clients, journal.layout().names());
  }

  public KafkaClock clock() {
    return new KafkaClock(clients);
  }

  public CommandScan commandScan() {
    return new CommandScan(commands.topic());
  }

  public JournalEnds journalEnds() {
    return journalEnds;
  }

  public KafkaFeedTopics feedTopics() {
    return feedTopics;
  }

  public ReplicationCheck replication() {
    return replication;
  }

  /**
   * The topics' sources, of which those that follow a Kafka topic read it here. They are closed
   * with the dataset.
   *
   * @param createMissing whether such a Kafka topic is made if there is none
   */
  public Function<Topic, Source> sources(Collection<Topic> following, boolean createMissing) {
    Map<String, Source> connected = new HashMap<>();
    for (Topic topic : following) {
      if (topic.source() instanceof KafkaRows rows) {
        RowTopicReader reader = new RowTopicReader(clients, rows.logName(), following.size());
        rowReaders.add(reader);
        if (createMissing) {
          reader.create();
        }
        connected.put(topic.name(), rows.through(reader));
      }
    }
    return topic -> connected.getOrDefault(topic.name(), topic.source());
  }

  /** The dataset's one sender, which is closed with it. */
  public CommandSender sender() {
    return sender;
  }

  @Override
  public void close() {
    sender.closeForGood();
    rowReaders.forEach(RowTopicReader::close);
    clients.close();
  }

  private static StreamIdentity identity(String clusterId, KafkaTopic topic) {
    return new StreamIdentity(clusterId, topic.id().toString());
  }
}
