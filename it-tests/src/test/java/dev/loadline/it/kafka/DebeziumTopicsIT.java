package dev.loadline.it.kafka;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static dev.loadline.it.kafka.FeedTopicsIT.operation;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.connectors.debezium.DebeziumFeed;
import dev.loadline.connectors.internal.kafka.KafkaFeed;
import dev.loadline.it.feed.FlinkTable;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Debezium feed, given its events by hand. Closing it stands for a crash. */
class DebeziumTopicsIT extends DatasetOnBroker {
  private static final Segment SEGMENT = Segment.ROOT_SEGMENT;
  private static final Table NOTES =
      Table.named("Notes")
          .column("Id", ColumnType.INT)
          .column("Text", ColumnType.STRING)
          .key("Id")
          .build();
  private static final Map<String, String> SHORT_TRANSACTIONS =
      Map.of("transaction.timeout.ms", "3");

  @TempDir private Path scratch;

  @Test
  void aRestatementSendsOnlyWhatDiffersFromTheKafkaTopic() throws Exception {
    try (KafkaFeed feed = claim(Map.of())) {
      give(
          feed,
          operation(1, NOTES, false, List.of(note(1, "same"), note(2, "old"), note(3, "gone"))));
      give(
          feed,
          operation(2, NOTES, true, List.of(note(1, "same"), note(2, "new"), note(4, "added"))));
    }
    assertThat(kafka.committed(name + ".cdc.Notes", 0))
        .extracting(
            record ->
                record.value() == null
                    ? "tombstone"
                    : record.value().replaceAll(".*\"op\":\"(.)\".*", "$1"))
        .containsExactly("c", "c", "c", "d", "tombstone", "u", "r");
    assertThat(folded()).containsExactly("1|same", "2|new", "4|added");
    assertThat(scratch).isEmptyDirectory();
  }

  @Test
  void anOperationOrARestatementThatIsCutByACrashArrivesOnce() throws Exception {
    List<ChangeEvent> load = operation(1, NOTES, false, large(0, 20));
    crashAfter(load.subList(0, 12));
    try (KafkaFeed feed = claim(Map.of())) {
      assertThat(folded()).hasSizeBetween(1, 11);
      give(feed, load);
    }
    assertThat(folded()).hasSize(20);
    assertThat(kafka.committed(name + ".cdc.transaction", 0))
        .hasSize(2)
        .last()
        .asString()
        .contains("\"event_count\":20,");

    List<ChangeEvent> restatement = operation(2, NOTES, true, large(10, 25));
    crashAfter(restatement.subList(0, 8));
    try (KafkaFeed feed = claim(Map.of())) {
      give(feed, load);
      give(feed, restatement);
    }
    assertThat(folded())
        .extracting(row -> Integer.parseInt(row.substring(0, 2)))
        .isEqualTo(IntStream.range(10, 25).boxed().toList());
  }

  @Test
  void oddNamesAndValuesArriveOrStopTheFeed() {
    Table odd =
        Table.named("transaction")
            .column("Pv", ColumnType.DOUBLE)
            .column("At", ColumnType.TIMESTAMP)
            .key("Pv")
            .build();
    LocalDateTime fine = LocalDateTime.parse("2026-01-05T10:00:00.000000001");
    try (KafkaFeed feed = claim(Map.of());
        JsonConverter converter = new JsonConverter()) {
      give(
          feed,
          operation(
              1,
              odd,
              false,
              List.of(Row.of("Pv", Double.NEGATIVE_INFINITY, "At", fine.withNano(0)))));
      converter.configure(Map.of(), true);
      String key = kafka.committed(name + ".cdc.transaction_e10ebf04", 0).getFirst().key();
      assertThat(((Struct) converter.toConnectData("any", key.getBytes(UTF_8)).value()).get("Pv"))
          .isEqualTo(Double.NEGATIVE_INFINITY);
      assertThatThrownBy(
              () -> give(feed, operation(2, odd, false, List.of(Row.of("Pv", 1.0, "At", fine)))))
          .hasMessageStartingWith(
              "transaction.At holds 2026-01-05T10:00:00.000000001, which does not fit")
          .hasMessageContaining("times: text");
    }
  }

  /** The broker may abort so short a transaction, which is no more than another crash. */
  private void crashAfter(List<ChangeEvent> events) {
    eventually()
        .ignoreExceptions()
        .until(
            () -> {
              try (KafkaFeed feed = claim(SHORT_TRANSACTIONS)) {
                give(feed, events);
              }
              return true;
            });
  }

  private KafkaFeed claim(Map<String, String> properties) {
    KafkaFeed feed = (KafkaFeed) DebeziumFeed.create().build().handlers().getFirst();
    feed.connect(
        new KafkaFeed.Context(connect(1, properties).feedTopics(), "cdc", List.of(NOTES), scratch));
    Optional<ChangeToken> unused = feed.keptToken(SEGMENT);
    feed.onSegmentClaimed(SEGMENT, ChangeToken.START, token -> {});
    return feed;
  }

  private static void give(KafkaFeed feed, List<ChangeEvent> events) {
    FeedTopicsIT.give(feed, events);
    FeedTopicsIT.checkpoint(feed);
  }

  private List<String> folded() throws Exception {
    return FlinkTable.fold(
        kafka.committed(name + ".cdc.Notes", 0),
        DataTypes.ROW(
            DataTypes.FIELD("Id", DataTypes.INT()), DataTypes.FIELD("Text", DataTypes.STRING())),
        true);
  }

  private static List<Row> large(int from, int to) {
    return IntStream.range(from, to).mapToObj(id -> note(id, "x".repeat(200_000))).toList();
  }

  private static Row note(int id, String text) {
    return Row.of("Id", id, "Text", text);
  }
}
