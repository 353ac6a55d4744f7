package dev.loadline.connectors.internal.kafka;

import dev.loadline.processor.internal.cluster.GroupMember;
import dev.loadline.processor.internal.cluster.GroupParticipant;
import dev.loadline.processor.internal.cluster.Placement;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidSessionTimeoutException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's static membership of the consumer group over the journal's partitions. It reads no
 * record. One thread polls and closes it, and any may call {@link #wakeUp}.
 */
public final class KafkaGroup implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaGroup.class);
  private static final Duration POLL_LIMIT = Duration.ofMillis(100);

  /** A join waits for the others' joins, or for their sessions to end, and never this long. */
  private static final Duration JOIN_LIMIT = Duration.ofMinutes(2);

  /** How a poll went. */
  public enum Poll {
    DONE,
    /** It is worth trying again after a pause. */
    REFUSED,
    /** Another process has taken this node's place, for good. */
    REPLACED
  }

  private final KafkaTopic journal;
  private final String name;
  private final String node;
  private final GroupParticipant participant;
  private final ClaimPermits permits;
  private final Consumer<byte[], byte[]> consumer;
  private @Nullable Placement placement;
  private @Nullable String memberId;
  private boolean joining = true;
  private boolean replaced;
  private long joiningSinceNanos = System.nanoTime();
  private @Nullable String fault;

  KafkaGroup(KafkaTopic journal, String name, GroupParticipant participant, ClaimPermits permits) {
    this.journal = journal;
    this.name = name;
    this.node = participant.describe().id();
    this.participant = participant;
    this.permits = permits;
    this.consumer = journal.clients().newMember(name, node, this);
    consumer.subscribe(List.of(journal.name()), new NoReading());
  }

  /** Takes part for a moment, and joins again if there is a reason to. */
  public Poll poll() {
    boolean doubtful = permits.needsRenewal();
    if (!joining && (doubtful || hasNews())) {
      joining = true;
      joiningSinceNanos = System.nanoTime();
      consumer.enforceRebalance();
    }
    if (joining && fault == null && System.nanoTime() - joiningSinceNanos > JOIN_LIMIT.toNanos()) {
      fault = explain(new TimeoutException());
    }
    try {
      consumer.poll(POLL_LIMIT);
    } catch (WakeupException e) {
      // The caller wants its thread back.
    } catch (InterruptException e) {
      throw e;
    } catch (FencedInstanceIdException e) {
      replaced = true;
      fault =
          "Another node has joined with this one's id, %s, so one data folder is a copy of the other. Delete the file node-id in the copy, and restart both nodes."
              .formatted(node);
      expel();
      return Poll.REPLACED;
    } catch (KafkaException e) {
      fault = explain(e);
      permits.revoke();
      return Poll.REFUSED;
    }
    return Poll.DONE;
  }

  /** What has kept the node out since its last join. */
  public Optional<String> fault() {
    return Optional.ofNullable(fault);
  }

  /** Ends the current {@link #poll}, or else the next one. */
  public void wakeUp() {
    consumer.wakeup();
  }

  /** Leaves, so that the others need not wait for this node's session to run out. */
  @Override
  public void close() {
    permits.revoke();
    // An interruption may be why the node leaves, and Kafka's clients refuse such a thread.
    Thread.interrupted();
    // On the consumer's own connection, leaving would queue behind a join that is being held.
    consumer.close(CloseOptions.timeout(Duration.ZERO));
    if (replaced) {
      return;
    }
    var removal = new RemoveMembersFromConsumerGroupOptions(List.of(new MemberToRemove(node)));
    removal.timeoutMs((int) KafkaClients.CLOSE_LIMIT.toMillis());
    KafkaClients clients = journal.clients();
    try {
      clients.await(
          "leave the group " + name,
          clients.admin().removeMembersFromConsumerGroup(name, removal).all());
    } catch (KafkaFaultException e) {
      LOG.debug("The node's session is left to run out.", e);
    }
  }

  GroupMember describe() {
    return participant.describe();
  }

  TopicPartition partition(int segment) {
    return journal.partition(segment);
  }

  /** The coordinator gives a new member id to a node that it had dropped. */
  void joined(Placement agreed, ConsumerGroupMetadata metadata) {
    if (memberId != null && !memberId.equals(metadata.memberId())) {
      expel();
    }
    memberId = metadata.memberId();
    placement = agreed;
    joining = false;
    fault = null;
    permits.renew(new ClaimPermits.Pass(metadata, agreed.runBy(node)));
    participant.follow(agreed, metadata.generationId());
  }

  private boolean hasNews() {
    return placement != null && placement.isOutdatedBy(participant.describe());
  }

  private void expel() {
    memberId = null;
    permits.revoke();
    participant.expelled();
  }

  private String explain(KafkaException failure) {
    if (KafkaClients.causedBy(failure, InvalidSessionTimeoutException.class)) {
      return "Kafka refuses this node's session.timeout.ms. Set it between the broker's group.min.session.timeout.ms and group.max.session.timeout.ms.";
    }
    return String.valueOf(journal.clients().fault("join the group " + name, failure).getMessage());
  }

  private final class NoReading implements ConsumerRebalanceListener {
    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      partitions.forEach(partition -> consumer.seek(partition, 0));
      consumer.pause(partitions);
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      // Segments go on running through a rebalance. The placement says which of them move.
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
      expel();
    }
  }
}
