package dev.loadline.connectors.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.Outcomes;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * Sends commands, and hands back their outcomes. Thread-safe; one thread's commands keep their
 * order within a partition. It connects at the first send, and again after a fault or a close.
 *
 * <p>Futures complete on the sender's own threads, so what depends on them must not block.
 */
public final class CommandSender implements AutoCloseable {

  /** The size of the largest command. */
  public static final int MAX_COMMAND_BYTES = 8 * 1024 * 1024;

  /**
   * A command that Kafka has stored.
   *
   * @param outcomeParts the JSON of each answering segment, in the segments' order. It has no time
   *     limit: to stop waiting, cancel this very future or give it {@code orTimeout}
   */
  public record Sent(StreamPosition position, CompletableFuture<List<byte[]>> outcomeParts) {}

  private record Connection(Producer<byte[], byte[]> producer, OutcomeListener listener) {

    void close() {
      producer.close(KafkaClients.CLOSE_LIMIT);
      listener.close();
    }
  }

  private final KafkaClients clients;
  private final KafkaTopicNames names;
  private @Nullable Connection connection;
  private boolean closedForGood;

  CommandSender(KafkaClients clients, KafkaTopicNames names) {
    this.clients = clients;
    this.names = names;
  }

  /**
   * Blocks only to connect, or while the producer's buffer is full, and then within a deadline. The
   * future fails with {@link IllegalArgumentException} for a command that is too large, and else
   * with {@link KafkaFaultException}, after which the command may or may not run.
   */
  public CompletableFuture<Sent> send(@Nullable String key, byte[] command) {
    if (command.length > MAX_COMMAND_BYTES) {
      return CompletableFuture.failedFuture(tooLarge(command.length, MAX_COMMAND_BYTES + " bytes"));
    }
    CompletableFuture<Sent> sent = new CompletableFuture<>();
    int size = command.length;
    Connection current;
    try {
      current = connect();
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(failure(size, e));
    }
    OutcomeWaiters.Ticket ticket = current.listener().waiters().announce();
    try {
      byte[] keyBytes = key == null ? null : key.getBytes(UTF_8);
      var unused =
          current
              .producer()
              .send(
                  new ProducerRecord<>(names.commands(), 0, keyBytes, command),
                  (metadata, error) -> {
                    if (error == null) {
                      acknowledge(ticket, metadata, sent);
                    } else {
                      ticket.withdraw();
                      sent.completeExceptionally(failure(size, error));
                    }
                  });
    } catch (RuntimeException e) {
      ticket.withdraw();
      sent.completeExceptionally(failure(size, e));
    }
    return sent;
  }

  /** Sends, and gives the whole outcome. However that future ends, the wait for its parts ends. */
  public CompletableFuture<Outcome> run(@Nullable String key, byte[] command) {
    CompletableFuture<Sent> sent = send(key, command);
    CompletableFuture<Outcome> outcome =
        sent.thenCompose(Sent::outcomeParts).thenApply(Outcomes::read);
    var unused =
        outcome
            .handle((result, failure) -> true)
            .thenAcceptBoth(sent, (ended, stored) -> stored.outcomeParts().cancel(false));
    return outcome;
  }

  /** Gives unsent commands a moment to leave, and fails those who wait for outcomes. */
  @Override
  public void close() {
    Connection last;
    synchronized (this) {
      last = connection;
      connection = null;
    }
    if (last != null) {
      last.close();
    }
  }

  void closeForGood() {
    synchronized (this) {
      closedForGood = true;
    }
    close();
  }

  private synchronized Connection connect() {
    if (closedForGood) {
      throw new KafkaFaultException("The command was not sent: the dataset is closed.");
    }
    if (connection != null && connection.listener().waiters().haveFailed()) {
      close();
    }
    if (connection == null) {
      // The listener has its place before any command leaves, so no outcome can pass it by.
      OutcomeListener listener = OutcomeListener.start(clients, names);
      try {
        connection = new Connection(clients.newCommandProducer(), listener);
      } catch (RuntimeException e) {
        listener.close();
        throw e;
      }
    }
    return connection;
  }

  private static void acknowledge(
      OutcomeWaiters.Ticket ticket, RecordMetadata metadata, CompletableFuture<Sent> sent) {
    StreamPosition position = new StreamPosition(metadata.partition(), metadata.offset());
    CompletableFuture<List<byte[]>> parts = ticket.waitAt(position);
    if (!sent.complete(new Sent(position, parts))) {
      parts.cancel(false);
    }
  }

  private RuntimeException failure(int size, Exception error) {
    return KafkaClients.causedBy(error, RecordTooLargeException.class)
        ? tooLarge(size, "the max.message.bytes of " + names.commands() + ", or max.request.size")
        : clients.fault("send the command to " + names.commands(), error);
  }

  private static IllegalArgumentException tooLarge(int size, String limit) {
    return new IllegalArgumentException(
        ("The command has %d bytes, which is over the limit: %s. It was not sent."
                + " Split its rows over several commands, or load them from a file.")
            .formatted(size, limit));
  }
}
