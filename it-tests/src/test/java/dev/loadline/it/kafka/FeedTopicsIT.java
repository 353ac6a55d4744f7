package dev.loadline.it.kafka;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.connectors.internal.kafka.KafkaDataset;
import dev.loadline.connectors.internal.kafka.KafkaFeed;
import dev.loadline.connectors.internal.kafka.KafkaFeedTopics;
import dev.loadline.processor.internal.port.TokenStore;
import dev.loadline.processor.internal.projection.json.FeedMark;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.projection.OperationBegan;
import dev.loadline.processor.projection.OperationEnded;
import dev.loadline.processor.projection.PublishedOperation;
import dev.loadline.processor.projection.RowChanged;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.axonframework.messaging.core.MessageType;
import org.axonframework.messaging.eventhandling.GenericEventMessage;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.junit.jupiter.api.Test;

/** The feed's Kafka side, given its events by hand. Closing a feed stands for a crash. */
class FeedTopicsIT extends DatasetOnBroker {
  private static final Segment SEGMENT = Segment.ROOT_SEGMENT;
  private static final Table NOTES =
      Table.named("Notes")
          .column("Id", ColumnType.INT)
          .column("Text", ColumnType.STRING)
          .key("Id")
          .build();

  @Test
  void tokensAreCompactedAndAFencedLeaseNamesTheirKafkaTopic() {
    KafkaFeedTopics topics = connect(2).feedTopics();
    TokenStore.Lease old = closeLater(topics.claim("mail", 1));
    closeLater(topics.claim("mail", 1));

    assertThatThrownBy(() -> old.store(new byte[] {3}))
        .hasMessageStartingWith("Could not write to partition 1 of " + name + ".tokens.mail");
    assertThat(kafka.setting(name + ".tokens.mail", "cleanup.policy")).isEqualTo("compact");
  }

  @Test
  void aCheckpointShowsNoPartOfAnOperationAndWhatComesAgainIsPublishedOnce() {
    List<ChangeEvent> small = operation(1, 2, 10);
    List<ChangeEvent> large = operation(2, 300, 10_000);
    try (KafkaFeed feed = claim(Map.of())) {
      give(feed, small);
      give(feed, large.subList(0, 200));
      checkpoint(feed);
    }
    try (KafkaFeed feed = claim(Map.of())) {
      assertThat(sequences()).containsExactly(1L, 2L, 3L, 4L);
      give(feed, small);
      give(feed, large);
      give(feed, operation(3, 2, 10).subList(0, 2));
      checkpoint(feed);
    }

    assertThat(sequences()).isEqualTo(LongStream.rangeClosed(1, 306).boxed().toList());
  }

  @Test
  void anOperationThatWouldOutlastATransactionIsCutAndGoesOnInItsMiddle() {
    List<ChangeEvent> large = operation(1, 20, 300_000);
    // The broker may abort so short a transaction, which is no more than another crash.
    eventually()
        .ignoreExceptions()
        .until(
            () -> {
              try (KafkaFeed feed = claim(Map.of("transaction.timeout.ms", "3"))) {
                give(feed, large.subList(0, 12));
              }
              return true;
            });

    try (KafkaFeed feed = claim(Map.of())) {
      assertThat(sequences()).hasSizeBetween(1, 12);
      give(feed, large);
      checkpoint(feed);
    }

    assertThat(marks().stream().map(FeedMark::order).limit(21))
        .isEqualTo(LongStream.rangeClosed(0, 20).boxed().toList());
    assertThat(sequences()).hasSize(22).endsWith(22L);
  }

  @Test
  void aRowThatKafkaCannotTakeIsNamedAndNeverSkipped() {
    try (KafkaFeed feed = claim(Map.of("max.request.size", "100000"))) {
      assertThatThrownBy(() -> give(feed, operation(1, 1, 200_000)))
          .hasMessageStartingWith(
              "The change of {\"table\":\"Notes\",\"key\":{\"Id\":1}} takes 200")
          .hasMessageContaining("Nothing was skipped. Raise its max.message.bytes");
    }
    try (KafkaFeed feed = claim(Map.of())) {
      assertThat(sequences()).isEmpty();
    }
  }

  @Test
  void aKafkaTopicThatIsTooNarrowOrEndsInAStrangersRecordIsRefused() {
    kafka.create(name + ".changes", 1, Map.of());
    KafkaFeed feed = closeLater(changes(connect(2)));
    assertThatThrownBy(() -> feed.keptToken(SEGMENT))
        .hasMessageContaining("has 1 partition(s), but needs one for each of the 2 segments");

    kafka.growTo(name + ".changes", 2);
    assertThat(feed.keptToken(SEGMENT)).isEmpty();
    kafka.send(name + ".changes", 0, "hello");
    assertThatThrownBy(() -> feed.keptToken(SEGMENT))
        .hasMessageContaining(
            "was not written by Loadline, so the feed cannot tell where it stands");
  }

  private KafkaFeed claim(Map<String, String> properties) {
    KafkaFeed feed = changes(connect(1, properties));
    Optional<ChangeToken> unused = feed.keptToken(SEGMENT);
    feed.onSegmentClaimed(SEGMENT, ChangeToken.START, token -> {});
    return feed;
  }

  private static KafkaFeed changes(KafkaDataset dataset) {
    return KafkaFeed.ofChanges()
        .connect(
            new KafkaFeed.Context(
                dataset.feedTopics(), "changes", List.of(NOTES), Path.of("unused")));
  }

  static void give(KafkaFeed feed, List<ChangeEvent> events) {
    events.forEach(
        event ->
            feed.handle(new GenericEventMessage(new MessageType(event.getClass()), event), null));
  }

  static void checkpoint(KafkaFeed feed) {
    feed.onCheckpointAdvanced(SEGMENT, ChangeToken.START).join();
  }

  private static List<ChangeEvent> operation(long entries, int rows, int rowBytes) {
    return operation(
        entries,
        NOTES,
        false,
        IntStream.rangeClosed(1, rows)
            .mapToObj(id -> Row.of("Id", id, "Text", "x".repeat(rowBytes)))
            .toList());
  }

  static List<ChangeEvent> operation(long entries, Table table, boolean restates, List<Row> rows) {
    var operation =
        new PublishedOperation(
            0,
            new ChangeToken(0, entries),
            Instant.EPOCH,
            null,
            restates ? List.of(table) : List.of());
    RowChanged.Kind kind = restates ? RowChanged.Kind.READ : RowChanged.Kind.CREATE;
    List<ChangeEvent> events = new ArrayList<>(List.of(new OperationBegan(operation, 1)));
    for (int i = 1; i <= rows.size(); i++) {
      events.add(
          new RowChanged(operation, 1 + i, i, table, kind, null, rows.get(i - 1), null, null));
    }
    events.add(new OperationEnded(operation, 2 + rows.size(), rows.size()));
    return events;
  }

  private List<FeedMark> marks() {
    return kafka.committed(name + ".changes", 0).stream()
        .map(record -> FeedMark.of(record.value().getBytes(UTF_8)).orElseThrow())
        .toList();
  }

  private List<Long> sequences() {
    return marks().stream().map(FeedMark::sequence).toList();
  }
}
