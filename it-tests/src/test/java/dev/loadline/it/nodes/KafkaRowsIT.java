package dev.loadline.it.nodes;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.app.internal.node.Node;
import dev.loadline.connectors.internal.watch.WatchStatus;
import dev.loadline.connectors.kafka.KafkaSource;
import dev.loadline.it.fixture.PlainKafka;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Nodes that follow a Kafka topic. */
class KafkaRowsIT extends Shops {

  private PlainKafka plain;
  private String kafkaTopic;

  @BeforeEach
  void nameTheKafkaTopic() {
    plain = broker.plain();
    kafkaTopic = name + "-stock";
  }

  @Test
  void eachCommittedRecordCountsOnceAcrossSegmentsAndHandOvers() {
    plain.create(kafkaTopic, 2, Map.of());
    plain.send(kafkaTopic, 0, items(0, 30));
    try (Producer<String, String> aborted = plain.openTransaction(kafkaTopic, items(-1, 0)[0])) {
      aborted.abortTransaction();
    }
    plain.send(kafkaTopic, 1, items(30, 60));
    Node a = start("a", following(2, source().maxRecords(25)));
    Node b = start("b", following(2, source().maxRecords(25)));
    plain.growTo(kafkaTopic, 3);
    plain.send(kafkaTopic, 2, items(60, 90));
    a.close();
    try (Producer<String, String> last = plain.openTransaction(kafkaTopic, items(90, 91)[0])) {
      last.commitTransaction();
    }

    awaitShares(List.of(b), 2);
    awaitRows(b, 91);
    awaitStatus(b, "WATCHING", 0);
    assertThat(plain.committed(name + ".outcomes", 0))
        .map(record -> OutcomeJson.read(record.value().getBytes(StandardCharsets.UTF_8)))
        .filteredOn(outcome -> outcome.segment() == 0)
        .map(outcome -> outcome.sources().stream().mapToLong(Outcome.SourceCounts::read).sum())
        .allMatch(read -> read <= 25)
        .satisfies(reads -> assertThat(reads.stream().mapToLong(read -> read).sum()).isEqualTo(91));
  }

  @Test
  void whatHoldsOrStopsTheTopicIsShownWithTheWayOn() {
    Node node = serve("a", following(1, source()));
    assertThat(awaitStatus(node, "STARTING", 0)).endsWith("does not exist yet.");
    plain.create(kafkaTopic, 1, Map.of());
    plain.send(kafkaTopic, 0, items(0, 1)[0], "{\"Shop\":\"x\",\"Item\":\"y\"}", items(1, 2)[0]);

    assertThat(awaitStatus(node, "FAILED", 2))
        .contains(kafkaTopic + ", partition 0, offset 1: Shop \"x\" is not an int")
        .endsWith("To set it aside: loadline load live --max-rejects 1");
    assertThat(rows(node)).hasSize(1);
    assertThat(run(node, Command.load("live").maxRejects(1)).status())
        .isEqualTo(Outcome.Status.OK_WITH_REJECTS);
    awaitStatus(node, "WATCHING", 0);

    steer(node, OperationType.PAUSE);
    plain.send(kafkaTopic, 0, items(2, 5));
    awaitStatus(node, "PAUSED", 3);
    plain.deleteBefore(kafkaTopic, 5);
    steer(node, OperationType.RESUME);
    assertThat(awaitStatus(node, "STOPPED", 1))
        .isEqualTo(
            "The Kafka topic %s has lost offsets 3 to 4 of partition 0 before they were read. Nothing was skipped. To go on with the records that it has: loadline resume live",
            kafkaTopic);
    assertThat(run(node, Command.load("live")).failed()).isTrue();
    assertThat(rows(node)).hasSize(2);
    steer(node, OperationType.RESUME);
    awaitRows(node, 3);

    plain.recreate(kafkaTopic);
    plain.send(kafkaTopic, 0, items(10, 20));
    assertThat(awaitStatus(node, "STOPPED", 10)).contains("is not the one that was read so far");
    steer(node, OperationType.RESUME);
    awaitRows(node, 13);
    assertThat(run(node, Command.replace("live").all(true)).errors())
        .map(LoadError::code)
        .containsExactly(ErrorCode.UNSAFE_REPLACE);
  }

  @Test
  void latestPassesOverWhatIsThereAtTheFirstStartOnly() {
    plain.create(kafkaTopic, 1, Map.of());
    plain.send(kafkaTopic, 0, items(0, 5));
    Node first = start("a", following(1, source().startAtLatest()));
    eventually().until(() -> plain.end(name + ".outcomes", 0) > 1);
    first.close();
    plain.send(kafkaTopic, 0, items(5, 7));

    awaitRows(start("a", following(1, source().startAtLatest())), 2);
  }

  private KafkaSource source() {
    return KafkaSource.of(kafkaTopic).minInterval(Duration.ZERO);
  }

  private DatasetBuilder following(int segments, KafkaSource source) {
    return stock(segments).addTopic(Topic.named("live", source.build()).into("Stock").build());
  }

  private static String[] items(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(shop -> "{\"Shop\":%s,\"Item\":\"nails\"}".formatted(shop))
        .toArray(String[]::new);
  }

  private static void steer(Node node, OperationType operation) {
    assertThat(run(node, Command.of(operation, List.of()).watch("live")).errors()).isEmpty();
  }

  private static void awaitRows(Node node, int rows) {
    eventually().untilAsserted(() -> assertThat(rows(node)).hasSize(rows));
  }

  /** Gives the detail. */
  private static String awaitStatus(Node node, String state, long lag) {
    AtomicReference<List<WatchStatus>> seen = new AtomicReference<>();
    eventually()
        .untilAsserted(
            () -> {
              seen.set(node.watches().statuses());
              assertThat(seen.get())
                  .singleElement()
                  .returns(state, status -> status.state().name())
                  .returns(lag, WatchStatus::lag);
            });
    return seen.get().getFirst().detail();
  }
}
