package dev.loadline.connectors.internal.kafka;

import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.clients.admin.QuorumInfo;

/** Reads the clock of the cluster's active controller. Thread-safe. */
public final class KafkaClock {
  private final KafkaClients clients;

  KafkaClock(KafkaClients clients) {
    this.clients = clients;
  }

  /** Empty if the cluster does not tell: it is down, has no KRaft, or denies Describe on itself. */
  public CompletionStage<Optional<Instant>> now() {
    return clients
        .admin()
        .describeMetadataQuorum()
        .quorumInfo()
        .toCompletionStage()
        .thenApply(KafkaClock::leadersTime)
        .exceptionally(failure -> Optional.empty());
  }

  /** The leader reports itself as caught up at the moment at which it answers. */
  private static Optional<Instant> leadersTime(QuorumInfo quorum) {
    return quorum.voters().stream()
        .filter(voter -> voter.replicaId() == quorum.leaderId())
        .flatMapToLong(voter -> voter.lastCaughtUpTimestamp().stream())
        .mapToObj(Instant::ofEpochMilli)
        .findFirst();
  }
}
