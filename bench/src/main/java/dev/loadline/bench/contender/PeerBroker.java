package dev.loadline.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.app.internal.broker.EmbeddedBroker;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.internal.command.json.CommandJson;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * A broker with the settings of Loadline's own, and a client on it. A peer reads Loadline's JSON
 * from {@link #COMMANDS}, and answers each record under its key on {@link #OUTCOMES}.
 */
public final class PeerBroker implements AutoCloseable {

  static final String COMMANDS = "commands";
  static final String OUTCOMES = "outcomes";
  static final String SETTINGS = "in the benchmark's process, on a broker set up as Loadline's is";

  /** What Loadline sets on its own clients. */
  static final Map<String, Object> CLIENT_TUNING =
      Map.of("retry.backoff.ms", 10, "send.buffer.bytes", -1, "receive.buffer.bytes", -1);

  private final EmbeddedBroker broker;
  private final KafkaProducer<byte[], byte[]> sender;
  private final CommittedRecords outcomes;
  private final Admin admin;
  private long sent;

  public PeerBroker(Path folder) throws InterruptedException, ExecutionException {
    broker = EmbeddedBroker.start(folder);
    admin = Admin.create(Map.of("bootstrap.servers", address()));
    admin
        .createTopics(
            Stream.of(COMMANDS, OUTCOMES).map(name -> new NewTopic(name, 1, (short) 1)).toList())
        .all()
        .get();
    sender = producer(Map.of("batch.size", 128 * 1024));
    outcomes = read(OUTCOMES);
  }

  CommittedRecords read(String topic) {
    return new CommittedRecords(broker.clientProperties(), topic);
  }

  /** How many records of {@link #COMMANDS} the group has committed. */
  long committedBy(String group) throws InterruptedException, ExecutionException {
    return admin
        .listConsumerGroupOffsets(group)
        .partitionsToOffsetAndMetadata()
        .get()
        .values()
        .stream()
        .mapToLong(offset -> offset.offset())
        .sum();
  }

  String address() {
    return broker.bootstrapServers();
  }

  KafkaProducer<byte[], byte[]> producer(Map<String, Object> more) {
    Map<String, Object> settings = new HashMap<>(more);
    settings.put("bootstrap.servers", address());
    settings.put("linger.ms", 0);
    settings.putAll(CLIENT_TUNING);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** Throws unless each command is answered once, in order. */
  void run(List<Command> commands) throws InterruptedException, ExecutionException {
    long first = sent;
    var receipts =
        commands.stream()
            .map(command -> new ProducerRecord<>(COMMANDS, key(sent++), CommandJson.write(command)))
            .map(sender::send)
            .toList();
    for (var receipt : receipts) {
      receipt.get();
    }
    for (long number = first; number < sent; number++) {
      if (!Arrays.equals(outcomes.next().key(), key(number))) {
        throw new IllegalStateException("Command " + number + " got another's outcome.");
      }
    }
  }

  @Override
  public void close() {
    try (broker;
        sender;
        admin) {
      outcomes.close();
    }
  }

  private static byte[] key(long number) {
    return Long.toString(number).getBytes(UTF_8);
  }
}
