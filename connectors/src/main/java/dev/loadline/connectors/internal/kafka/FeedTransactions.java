package dev.loadline.connectors.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.OperationEnded;
import dev.loadline.store.internal.value.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * Puts one claim's records of a feed into Kafka transactions, which end between operations: a small
 * operation is held back until its end, and a large one gets a transaction to itself. Only one that
 * would outlast Kafka's time-out is cut, between two events.
 */
final class FeedTransactions {
  private static final int MOST_HELD_BYTES = 1 << 20;

  @SuppressWarnings("ArrayRecordComponent")
  private record Pending(String topic, byte[] key, byte @Nullable [] value) {
    int bytes() {
      return value == null ? 0 : value.length;
    }
  }

  private final String projection;
  private final PartitionWriter writer;
  private final Duration longestTransaction;
  private final Consumer<ChangeEvent> beforeCommit;
  private final List<Pending> held = new ArrayList<>();
  private long heldBytes;
  private boolean inLargeOperation;
  private @Nullable ChangeEvent lastSent;
  private Pending largest = new Pending("", new byte[0], null);

  /**
   * @param beforeCommit hears of a transaction's last event, and may add to it through the writer
   */
  FeedTransactions(String projection, PartitionWriter writer, Consumer<ChangeEvent> beforeCommit) {
    this.projection = projection;
    this.writer = writer;
    this.beforeCommit = beforeCommit;
    longestTransaction = writer.transactionLimit().dividedBy(3);
  }

  /** A record for the writer's partition of any Kafka topic. */
  void add(String topic, byte[] key, byte @Nullable [] value) {
    Pending record = new Pending(topic, key, value);
    if (inLargeOperation) {
      send(record);
      return;
    }
    held.add(record);
    heldBytes += key.length + record.bytes();
    if (heldBytes > Math.min(MOST_HELD_BYTES, writer.shareBytes())) {
      commit();
      inLargeOperation = true;
      sendHeld();
    }
  }

  /** Follows the event's records. */
  void passed(ChangeEvent event) {
    if (event instanceof OperationEnded) {
      sendHeld();
      inLargeOperation = false;
    } else if (!inLargeOperation) {
      return;
    }
    lastSent = event;
    if (writer.isOpenLongerThan(longestTransaction)) {
      commit();
    }
  }

  /** Commits every operation that has ended. */
  void commitEnded() {
    if (!inLargeOperation) {
      commit();
    }
  }

  private void sendHeld() {
    held.forEach(this::send);
    held.clear();
    heldBytes = 0;
  }

  private void send(Pending record) {
    largest = record.bytes() > largest.bytes() ? record : largest;
    try {
      writer.send(record.topic, record.key, record.value);
    } catch (KafkaFaultException e) {
      throw explained(e);
    }
  }

  private void commit() {
    if (lastSent == null) {
      return;
    }
    try {
      beforeCommit.accept(lastSent);
      writer.commit();
      lastSent = null;
    } catch (KafkaFaultException e) {
      throw explained(e);
    }
  }

  private KafkaFaultException explained(KafkaFaultException fault) {
    return KafkaClients.causedBy(fault, RecordTooLargeException.class)
        ? new KafkaFaultException(
            "The change of %s takes %d bytes, which is too large for the Kafka topic %s. Nothing was skipped. Raise its max.message.bytes, and max.request.size and buffer.memory under kafka; or pass over the change with: loadline reset %s --to T"
                .formatted(
                    Names.shortened(new String(largest.key, UTF_8)),
                    largest.bytes(),
                    largest.topic,
                    projection))
        : fault;
  }
}
