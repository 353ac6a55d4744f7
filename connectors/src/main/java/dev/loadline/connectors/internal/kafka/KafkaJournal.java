package dev.loadline.connectors.internal.kafka;

import dev.loadline.processor.internal.cluster.GroupParticipant;
import dev.loadline.processor.internal.port.Journal;
import dev.loadline.processor.internal.port.JournalClaim;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.port.SchemaLog;
import dev.loadline.processor.internal.port.StreamIdentity;
import dev.loadline.processor.internal.port.VoteLog;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.jspecify.annotations.Nullable;

/** The journal's Kafka topic: a partition and a {@code transactional.id} for each segment. */
final class KafkaJournal implements Journal {
  private final KafkaTopic topic;
  private final StreamIdentity identity;
  private final KafkaTopicLayout layout;

  /** Null unless the node has joined a group. */
  private volatile @Nullable ClaimPermits permits;

  KafkaJournal(KafkaTopic topic, StreamIdentity identity, KafkaTopicLayout layout) {
    this.topic = topic;
    this.identity = identity;
    this.layout = layout;
  }

  KafkaGroup join(GroupParticipant node) {
    ClaimPermits renewed = new ClaimPermits();
    permits = renewed;
    return new KafkaGroup(topic, layout.names().dataset() + ".nodes", node, renewed);
  }

  KafkaTopic topic() {
    return topic;
  }

  KafkaTopicLayout layout() {
    return layout;
  }

  @Override
  public StreamIdentity identity() {
    return identity;
  }

  @Override
  public JournalClaim claim(int segment) {
    Objects.checkIndex(segment, layout.segments());
    return new KafkaJournalClaim(
        this, segment, new TransactionalProducer(topic, segment, () -> fence(segment)));
  }

  private TransactionalProducer.Fence fence(int segment) {
    ClaimPermits group = permits;
    if (group == null) {
      return fence(segment, null);
    }
    // Each turn takes a new join, and ends the loop if that has moved the segment.
    while (true) {
      ClaimPermits.Pass pass = group.await(segment, topic.clients().deadline());
      try {
        return fence(segment, pass);
      } catch (KafkaFaultException e) {
        if (!KafkaClients.causedBy(e, CommitFailedException.class)
            && !KafkaClients.causedBy(e, FencedInstanceIdException.class)
            && !KafkaJournalClaim.isFencing(e)) {
          throw e;
        }
        group.revoke(pass);
      }
    }
  }

  /** A claim has ended badly, so the node may have been dropped from its group. */
  void doubtMembership() {
    ClaimPermits group = permits;
    if (group != null) {
      group.revoke();
    }
  }

  private TransactionalProducer.Fence fence(int segment, ClaimPermits.@Nullable Pass pass) {
    KafkaClients clients = topic.clients();
    long largestBatch = new KafkaTopicSetup(clients, layout).largestBatch();
    Producer<byte[], byte[]> producer =
        clients.newJournalProducer(
            TransactionalProducer.id(topic, segment), largestBatch, layout.segments());
    try {
      // This returns once the earlier owner's last transaction has its markers, so the high
      // watermark that is read after it is the journal's true end.
      producer.initTransactions();
      long end = topic.extent(segment).end();
      OutcomeListener.findTopic(clients, layout.names());
      if (pass != null) {
        // Only a member of the current generation gets this through. So no later owner has been
        // named yet, and each one's claim will fence this producer. Nothing reads the offset.
        producer.beginTransaction();
        producer.sendOffsetsToTransaction(
            Map.of(topic.partition(segment), new OffsetAndMetadata(end)), pass.metadata());
        producer.commitTransaction();
      }
      return new TransactionalProducer.Fence(producer, end);
    } catch (RuntimeException e) {
      producer.close(Duration.ZERO);
      throw clients.fault("claim segment " + segment + " of " + topic.name(), e);
    }
  }

  @Override
  public VoteLog votes() {
    return KafkaVoteLog.find(topic.clients(), layout.names());
  }

  @Override
  public SchemaLog schemas() {
    return KafkaSchemaLog.find(topic.clients(), layout.names());
  }

  @Override
  public JournalTail follow(int segment, long fromOffset) {
    return new JournalReader(topic, segment, fromOffset);
  }

  @Override
  public long oldest(int segment) {
    return topic.extent(segment).start();
  }

  @Override
  public void trim(int segment, long beforeOffset) {
    topic.trim(segment, beforeOffset);
  }
}
