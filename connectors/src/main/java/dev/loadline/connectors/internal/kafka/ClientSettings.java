package dev.loadline.connectors.internal.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Each client's settings: our tuning, the user's properties over it, and what is fixed on top. */
final class ClientSettings {

  /** The journal's and outcomes' batches. It fits a broker's default limit of 1 MiB. */
  static final int BATCH_BYTES = 1_000_000;

  /** Where their Kafka topics allow it. Each batch costs a broker that flushes one flush. */
  private static final int ROOMY_BATCH_BYTES = 4_200_000;

  private static final long BUFFER_BYTES = 16L * BATCH_BYTES;
  private static final long BATCHES_IN_A_BUFFER = 4;

  /** Four of the largest records of the journal. Only whole batches stay in a buffer. */
  private static final long LEAST_BUFFER_BYTES = 1_100_000;

  private static final int FETCH_BYTES = 8 * BATCH_BYTES;
  private static final long LARGEST_BUDGET_BYTES = 256L << 20;

  /** The largest command, and room for its key and framing. */
  static final int MAX_MESSAGE_BYTES = CommandSender.MAX_COMMAND_BYTES + 64 * 1024;

  private static final int DEFAULT_DEADLINE_MILLIS = 15_000;

  /** Kafka warns when two clients of one process share an id. */
  private static final AtomicLong CLIENT_NUMBERS = new AtomicLong();

  private final String dataset;
  private final ClientProperties given;
  private final int deadlineMillis;
  private final int requestMillis;

  ClientSettings(String dataset, ClientProperties given) {
    this.dataset = dataset;
    this.given = given;
    int longest = Math.max(DEFAULT_DEADLINE_MILLIS, number("request.timeout.ms", 0));
    this.deadlineMillis = number("default.api.timeout.ms", longest);
    this.requestMillis = number("request.timeout.ms", deadlineMillis);
  }

  /** How long Kafka may stay silent before that is a fault. */
  Duration deadline() {
    return Duration.ofMillis(deadlineMillis);
  }

  Map<String, Object> admin() {
    Map<String, Object> settings = common("admin", AdminClientConfig.configNames());
    settings.putIfAbsent("default.api.timeout.ms", deadlineMillis);
    return settings;
  }

  /** For one of so many readers that a node may have at once. */
  Map<String, Object> reader(int readers) {
    int fetchBytes = (int) Math.min(FETCH_BYTES, share(Runtime.getRuntime().maxMemory(), readers));
    Map<String, Object> settings = common("reader", ConsumerConfig.configNames());
    settings.putIfAbsent("fetch.max.wait.ms", Math.min(500, requestMillis / 2));
    // A fetch ends in a cut batch, which the next one carries again.
    settings.putIfAbsent("max.partition.fetch.bytes", fetchBytes);
    settings.putIfAbsent("fetch.max.bytes", fetchBytes);
    settings.putIfAbsent("max.poll.records", 2_000);
    settings.put("isolation.level", "read_committed");
    settings.put("auto.offset.reset", "none");
    settings.put("enable.auto.commit", false);
    settings.put("allow.auto.create.topics", false);
    // The classic consumer fetches on the caller's thread.
    settings.put("group.protocol", "classic");
    settings.put("key.deserializer", ByteArrayDeserializer.class);
    settings.put("value.deserializer", ByteArrayDeserializer.class);
    return settings;
  }

  /** It asks only for records that are known to be there, so a fetch has nothing to wait for. */
  Map<String, Object> rowReader(int readers) {
    Map<String, Object> settings = reader(readers);
    settings.put("fetch.max.wait.ms", 10);
    settings.put("fetch.min.bytes", 1);
    return settings;
  }

  Map<String, Object> member(String group, String node, KafkaGroup owner) {
    Map<String, Object> settings = reader(1);
    // The heartbeat thread wakes this often, even when there is nothing to retry.
    settings.put("retry.backoff.ms", number("retry.backoff.ms", 50));
    int sessionMillis = number("session.timeout.ms", 10_000);
    settings.put("session.timeout.ms", sessionMillis);
    // A node hears of a rebalance in the answer to a heartbeat.
    settings.putIfAbsent("heartbeat.interval.ms", Math.min(250, sessionMillis / 3));
    settings.putIfAbsent("max.poll.interval.ms", Math.max(60_000, sessionMillis));
    settings.put("group.id", group);
    settings.put("group.instance.id", node);
    settings.put("partition.assignment.strategy", List.of(SegmentAssignor.class));
    settings.put(SegmentAssignor.GROUP, owner);
    return settings;
  }

  Map<String, Object> commandProducer() {
    Map<String, Object> settings = producer("sender", 0);
    settings.putIfAbsent("batch.size", 128 * 1024);
    return settings;
  }

  /** Of the heap that the clients of one kind may take between them. */
  static long share(long heapBytes, int clients) {
    return Math.min(heapBytes / 8, LARGEST_BUDGET_BYTES) / clients;
  }

  /**
   * The largest batch that the heap has room for. Each segment's producer keeps whole batches, even
   * for small commits.
   */
  static long affordableBatch(long heapBytes, int segments) {
    return share(heapBytes, segments) / BATCHES_IN_A_BUFFER;
  }

  /**
   * @param topicBatch the largest batch that the journal and the outcomes take
   * @param heapBatch see {@link #affordableBatch}
   */
  Map<String, Object> journalProducer(String transactionalId, long topicBatch, long heapBatch) {
    long largestBatch = Math.min(topicBatch, heapBatch);
    // A producer sends a batch whole, even one that is larger than its max.request.size.
    boolean roomy =
        Math.min(largestBatch, number("max.request.size", MAX_MESSAGE_BYTES)) >= ROOMY_BATCH_BYTES
            && given.get("buffer.memory", "").isEmpty();
    Map<String, Object> settings =
        transactional(
            "journal",
            transactionalId,
            roomy ? ROOMY_BATCH_BYTES : Math.min(BATCH_BYTES, largestBatch));
    long batches =
        BATCHES_IN_A_BUFFER
            * Math.max(number("batch.size", 0), Math.min(heapBatch, ROOMY_BATCH_BYTES));
    settings.putIfAbsent("buffer.memory", Math.max(LEAST_BUFFER_BYTES, batches));
    return settings;
  }

  Map<String, Object> feedProducer(String transactionalId, int segments) {
    long batchBytes =
        Math.min(BATCH_BYTES, affordableBatch(Runtime.getRuntime().maxMemory(), segments));
    Map<String, Object> settings = transactional("feed", transactionalId, batchBytes);
    // A row is one record, however large. PartitionWriter keeps the rest to the segment's share.
    settings.putIfAbsent("buffer.memory", BUFFER_BYTES);
    settings.putIfAbsent("compression.type", "lz4");
    return settings;
  }

  /** How long a transaction may stay open before the broker aborts it. */
  Duration transactionLimit() {
    return Duration.ofMillis(
        number("transaction.timeout.ms", (int) Duration.ofMinutes(15).toMillis()));
  }

  private Map<String, Object> transactional(String role, String transactionalId, long batchBytes) {
    // A commit flushes, so lingering only gathers its small records into one request.
    Map<String, Object> settings = producer(role, 20);
    settings.putIfAbsent("batch.size", (int) batchBytes);
    settings.putIfAbsent("transaction.timeout.ms", (int) transactionLimit().toMillis());
    // A producer's request for metadata makes some brokers create a missing topic, so it asks
    // only when it has to.
    settings.putIfAbsent("metadata.max.age.ms", Duration.ofDays(365).toMillis());
    settings.put("transactional.id", transactionalId);
    return settings;
  }

  /** Has Kafka parse the settings, which connects to nothing. */
  @SuppressWarnings("CheckReturnValue")
  void validate() {
    new AdminClientConfig(withServers(admin()));
    new ConsumerConfig(withServers(reader(1)));
    new ProducerConfig(withServers(journalProducer(dataset, BATCH_BYTES, BATCH_BYTES)));
  }

  private static Map<String, Object> withServers(Map<String, Object> settings) {
    settings.putIfAbsent("bootstrap.servers", "embedded:0");
    return settings;
  }

  private Map<String, Object> producer(String role, int defaultLingerMillis) {
    Map<String, Object> settings = common(role, ProducerConfig.configNames());
    long lingerMillis = number("linger.ms", defaultLingerMillis);
    long patience = (long) deadlineMillis + requestMillis + lingerMillis;
    settings.putIfAbsent("linger.ms", lingerMillis);
    settings.putIfAbsent("delivery.timeout.ms", (int) Math.min(Integer.MAX_VALUE, patience));
    settings.putIfAbsent("max.block.ms", patience);
    settings.putIfAbsent("max.request.size", MAX_MESSAGE_BYTES);
    settings.put("acks", "all");
    settings.put("enable.idempotence", true);
    settings.put("key.serializer", ByteArraySerializer.class);
    settings.put("value.serializer", ByteArraySerializer.class);
    return settings;
  }

  private Map<String, Object> common(String role, Set<String> knownNames) {
    Map<String, Object> settings = given.forClientThatKnows(knownNames);
    settings.putIfAbsent("request.timeout.ms", requestMillis);
    settings.putIfAbsent("retry.backoff.ms", 10);
    settings.putIfAbsent("enable.metrics.push", false);
    settings.putIfAbsent("metric.reporters", "");
    // The operating system sizes these better than Kafka's small defaults do.
    settings.putIfAbsent("send.buffer.bytes", -1);
    settings.putIfAbsent("receive.buffer.bytes", -1);
    String prefix = given.get("client.id", "loadline-" + dataset);
    settings.put("client.id", prefix + "-" + role + "-" + CLIENT_NUMBERS.incrementAndGet());
    return settings;
  }

  private int number(String name, int fallback) {
    String text = given.get(name, Integer.toString(fallback));
    return (Integer) ConfigDef.parseType(name, text, ConfigDef.Type.INT);
  }
}
