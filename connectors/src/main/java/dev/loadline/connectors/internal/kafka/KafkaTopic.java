package dev.loadline.connectors.internal.kafka;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * One Kafka topic, as it was found: a later one of the same name is not this one.
 *
 * @param remedy the next step for an operator, when records have gone
 */
record KafkaTopic(
    KafkaClients clients, String name, Uuid id, String remedy, RecentInspection recent) {

  /** Lets the segments' readers share their routine inspections, each of which covers them all. */
  static final class RecentInspection {
    private static final Duration GOOD_FOR = Duration.ofSeconds(1);

    private @Nullable CompletableFuture<List<Extent>> last;
    private long startedAtNanos;

    private synchronized CompletableFuture<List<Extent>> of(KafkaTopic topic) {
      if (last == null || System.nanoTime() - startedAtNanos > GOOD_FOR.toNanos()) {
        startedAtNanos = System.nanoTime();
        last = topic.inspect();
      }
      return last;
    }
  }

  /** A partition's first offset, and its high watermark, which counts open transactions too. */
  record Extent(long start, long end) {}

  /** Whichever Kafka topic has the name now. */
  static KafkaTopic find(KafkaClients clients, String name, String remedy) {
    TopicDescription found = clients.await("look up " + name, describe(clients, name, remedy));
    return new KafkaTopic(clients, name, found.topicId(), remedy, new RecentInspection());
  }

  TopicPartition partition(int number) {
    return new TopicPartition(name, number);
  }

  /** Throws if the Kafka topic was deleted or replaced. */
  void verify() {
    clients.await("look up " + name, describeUnchanged());
  }

  /** Each partition's extent, by its number. Throws as {@link #verify} does. */
  List<Extent> extents() {
    return clients.await("look up " + name, inspect());
  }

  /** One partition's extent. Throws as {@link #verify} does. */
  Extent extent(int number) {
    var inspection =
        describeUnchanged().thenCompose(topic -> extentsOf(List.of(partition(number))));
    return clients.await("look up " + name, inspection).getFirst();
  }

  /** As {@link #inspect}, but it may have begun up to a second ago. */
  CompletableFuture<List<Extent>> inspectRoutinely() {
    return recent.of(this);
  }

  /** {@link #extents}, without waiting. */
  CompletableFuture<List<Extent>> inspect() {
    return describeUnchanged()
        .thenCompose(
            topic ->
                extentsOf(
                    IntStream.range(0, topic.partitions().size())
                        .mapToObj(this::partition)
                        .toList()));
  }

  private CompletableFuture<List<Extent>> extentsOf(List<TopicPartition> all) {
    return offsets(all, OffsetSpec.earliest())
        .thenCombine(
            offsets(all, OffsetSpec.latest()),
            (starts, ends) ->
                IntStream.range(0, all.size())
                    .mapToObj(i -> new Extent(starts.get(i), ends.get(i)))
                    .toList());
  }

  /** Deletes the partition's records before an offset. Throws as {@link #verify} does. */
  void trim(int number, long beforeOffset) {
    verify();
    var records = Map.of(partition(number), RecordsToDelete.beforeOffset(beforeOffset));
    clients.await("trim " + name, clients.admin().deleteRecords(records).all());
  }

  /** Throws unless reading can go on from the offset with nothing lost. */
  void requireReadable(List<Extent> extents, int partition, long offset) {
    Extent extent = partition < extents.size() ? extents.get(partition) : new Extent(0, 0);
    StreamPosition wanted = new StreamPosition(partition, offset);
    if (offset < extent.start()) {
      throw new KafkaFaultException(
          "The Kafka topic %s has lost %s to %s, which were not yet read. Nothing was skipped. %s"
              .formatted(name, wanted, new StreamPosition(partition, extent.start() - 1), remedy));
    }
    if (offset > extent.end()) {
      throw new KafkaFaultException(
          "The Kafka topic %s ends at %s, but it had been read up to %s, so it has lost records. %s"
              .formatted(name, new StreamPosition(partition, extent.end()), wanted, remedy));
    }
  }

  private CompletableFuture<TopicDescription> describeUnchanged() {
    return describe(clients, name, remedy)
        .thenApply(
            topic -> {
              if (!topic.topicId().equals(id)) {
                throw new KafkaFaultException(
                    "The Kafka topic %s was deleted and created again: its id was %s and is %s. %s"
                        .formatted(name, id, topic.topicId(), remedy));
              }
              return topic;
            });
  }

  private static CompletableFuture<TopicDescription> describe(
      KafkaClients clients, String name, String remedy) {
    return clients
        .aboutTopic(() -> clients.admin().describeTopics(List.of(name)).allTopicNames())
        .thenApply(topics -> topics.values().iterator().next())
        .exceptionally(
            failure -> {
              throw KafkaClients.causedBy(failure, UnknownTopicOrPartitionException.class)
                  ? new KafkaFaultException(
                      "The Kafka topic %s was deleted. %s".formatted(name, remedy))
                  : clients.fault("look up " + name, failure);
            });
  }

  private CompletableFuture<List<Long>> offsets(List<TopicPartition> partitions, OffsetSpec spec) {
    Map<TopicPartition, OffsetSpec> request =
        partitions.stream().collect(Collectors.toMap(Function.identity(), partition -> spec));
    return clients
        .aboutTopic(() -> clients.admin().listOffsets(request).all())
        .thenApply(
            found ->
                partitions.stream().map(found::get).map(ListOffsetsResultInfo::offset).toList());
  }
}
