package dev.loadline.connectors.internal.kafka;

import dev.loadline.checkpoint.internal.fault.Causes;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Deserializer;

/** One dataset's way to its brokers: makes the clients, and puts their failures into words. */
final class KafkaClients implements AutoCloseable {

  /** How long a closing producer may take to finish what it has begun. */
  static final Duration CLOSE_LIMIT = Duration.ofSeconds(2);

  private static final Duration METADATA_LAG = Duration.ofSeconds(5);
  private static final Executor AFTER_A_PAUSE =
      CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS, Runnable::run);

  private final ClientProperties properties;
  private final ClientSettings settings;
  private final ClassLoader plugins = Thread.currentThread().getContextClassLoader();
  private final Admin admin;

  private KafkaClients(String dataset, Map<String, String> clientProperties) {
    this.properties = new ClientProperties(clientProperties);
    this.settings = new ClientSettings(dataset, properties);
    this.admin = create(() -> Admin.create(settings.admin()));
  }

  /** Checks the properties and connects. What {@code user} makes owns the cluster from then on. */
  static <T> T open(
      KafkaTopicNames names, Map<String, String> properties, Function<KafkaClients, T> user) {
    if (properties.getOrDefault("bootstrap.servers", "").isBlank()) {
      throw new KafkaSetupException(
          "The Kafka property bootstrap.servers is missing. Set it to a broker's host:port.");
    }
    ClientProperties.check(properties);
    try {
      KafkaClients clients = new KafkaClients(names.dataset(), properties);
      try {
        return user.apply(clients);
      } catch (RuntimeException e) {
        clients.close();
        throw e;
      }
    } catch (KafkaFaultException e) {
      throw new KafkaSetupException(String.valueOf(e.getMessage()));
    }
  }

  Admin admin() {
    return admin;
  }

  String servers() {
    return properties.get("bootstrap.servers", "");
  }

  /** The brokers that are up. */
  CompletableFuture<Collection<Node>> brokers() {
    return admin.describeCluster().nodes().toCompletionStage().toCompletableFuture();
  }

  /** Whether the id has expired. False also if the cluster does not say. */
  Future<Boolean> hasForgotten(String transactionalId) {
    return admin
        .describeTransactions(List.of(transactionalId))
        .all()
        .toCompletionStage()
        .toCompletableFuture()
        .thenApply(known -> false)
        .exceptionally(failure -> causedBy(failure, TransactionalIdNotFoundException.class));
  }

  /**
   * Makes a call about a Kafka topic. Of several brokers, the one that answers may not have heard
   * of a new Kafka topic yet, so it is not believed at once that there is none.
   */
  <T> CompletableFuture<T> aboutTopic(Supplier<KafkaFuture<T>> call) {
    return aboutTopic(call, System.nanoTime() + METADATA_LAG.toNanos());
  }

  private <T> CompletableFuture<T> aboutTopic(Supplier<KafkaFuture<T>> call, long giveUpNanos) {
    CompletableFuture<T> answer = call.get().toCompletionStage().toCompletableFuture();
    return answer.exceptionallyCompose(
        failure ->
            causedBy(failure, UnknownTopicOrPartitionException.class)
                    && System.nanoTime() - giveUpNanos < 0
                ? brokers()
                    .thenComposeAsync(
                        brokers -> brokers.size() > 1 ? aboutTopic(call, giveUpNanos) : answer,
                        AFTER_A_PAUSE)
                : answer);
  }

  Duration deadline() {
    return settings.deadline();
  }

  Consumer<byte[], byte[]> newReader(Deserializer<byte[]> values, int readers) {
    return create(
        () -> new KafkaConsumer<>(settings.reader(readers), new ByteArrayDeserializer(), values));
  }

  Consumer<byte[], byte[]> newRowReader(int readers) {
    return create(() -> new KafkaConsumer<>(settings.rowReader(readers)));
  }

  Consumer<byte[], byte[]> newMember(String group, String node, KafkaGroup owner) {
    return create(() -> new KafkaConsumer<>(settings.member(group, node, owner)));
  }

  Producer<byte[], byte[]> newCommandProducer() {
    return create(() -> new KafkaProducer<>(settings.commandProducer()));
  }

  Producer<byte[], byte[]> newJournalProducer(
      String transactionalId, long topicBatch, int segments) {
    long heapBatch = ClientSettings.affordableBatch(Runtime.getRuntime().maxMemory(), segments);
    return create(
        () ->
            new KafkaProducer<>(settings.journalProducer(transactionalId, topicBatch, heapBatch)));
  }

  Producer<byte[], byte[]> newFeedProducer(String transactionalId, int segments) {
    return create(() -> new KafkaProducer<>(settings.feedProducer(transactionalId, segments)));
  }

  Duration transactionLimit() {
    return settings.transactionLimit();
  }

  /** Waits for a call of the admin client, which ends each one by the deadline. */
  <T> T await(String action, Future<T> call) {
    try {
      return call.get();
    } catch (ExecutionException e) {
      throw fault(action, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new KafkaFaultException("Could not " + action + ": the thread was interrupted.", e);
    }
  }

  /** The failure of an action, such as "read risk.commands". */
  KafkaFaultException fault(String action, Throwable failure) {
    Optional<KafkaFaultException> worded = Causes.find(failure, KafkaFaultException.class);
    if (worded.isPresent()) {
      return worded.get();
    }
    String servers = servers();
    String detail = explain(failure);
    String reason;
    if (causedBy(failure, TimeoutException.class)) {
      reason =
          "Kafka at %s did not answer in time. Check that it is running, and that"
                  .formatted(servers)
              + " bootstrap.servers and security.protocol are right."
              + (servers.matches("(localhost|127\\.0\\.0\\.1):\\d+")
                      && properties.get("security.protocol", "").isEmpty()
                  ? " A node's embedded broker needs the login in client.properties, in that node's data folder."
                  : "");
    } else if (causedBy(failure, AuthenticationException.class)) {
      reason =
          "Kafka at %s refused the login (%s). Check the sasl and ssl properties."
              .formatted(servers, detail);
    } else if (causedBy(failure, AuthorizationException.class)) {
      reason = "Kafka at %s denied it (%s). Grant this user the right.".formatted(servers, detail);
    } else {
      reason = detail + ".";
    }
    return new KafkaFaultException("Could not " + action + ": " + reason, failure);
  }

  /** See {@link ClientProperties#explain}. */
  String explain(Throwable failure) {
    return properties.explain(failure);
  }

  static boolean causedBy(Throwable failure, Class<? extends Throwable> type) {
    return Causes.find(failure, type).isPresent();
  }

  @Override
  public void close() {
    // To this client, a limit of zero means none.
    admin.close(Duration.ofMillis(1));
  }

  /** The cause is left out of a failure, since it may quote a secret. */
  private <C> C create(Supplier<C> constructor) {
    try {
      return ContextLoader.with(plugins, constructor);
    } catch (KafkaException | LinkageError e) {
      throw new KafkaFaultException(
          "Could not make a Kafka client: %s. %s"
              .formatted(explain(e), ClientProperties.advice(e, "Check the Kafka properties.")));
    }
  }
}
