package dev.loadline.bench.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Folds the change feed of the totals, which must have no hole or repeat, and end as the model. */
final class FeedAudit {

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Map<Integer, Long> sequences = new HashMap<>();
  private final Map<String, Map<String, BookTotal>> totalsByDay = new HashMap<>();
  private long records;

  /** No command may be under way. Says what was checked. */
  String check(String bootstrapServers, List<Day> days, Referee referee) throws Exception {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", bootstrapServers, "isolation.level", "read_committed");
    try (var kafka =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      List<TopicPartition> partitions =
          kafka.partitionsFor(SoakDataset.NAME + ".changes").stream()
              .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
              .toList();
      kafka.assign(partitions);
      kafka.seekToBeginning(partitions);
      referee.await(
          "the change feed to give the model's totals",
          () -> {
            while (!kafka.endOffsets(partitions).entrySet().stream()
                .allMatch(end -> kafka.position(end.getKey()) >= end.getValue())) {
              for (ConsumerRecord<String, String> record : kafka.poll(Duration.ofSeconds(1))) {
                fold(record.partition(), JSON.readTree(record.value()));
              }
            }
            return days.stream()
                .allMatch(day -> day.totals().equals(totalsOf(day.date().toString())));
          });
    }
    return "%,d records of the change feed fold into the model's totals".formatted(records);
  }

  private void fold(int segment, JsonNode record) {
    long sequence = record.required("source").required("sequence").asLong();
    Long last = sequences.put(segment, sequence);
    Violation.require(
        last == null || sequence == last + 1,
        "In the feed of segment %s, %s follows %s.",
        segment,
        sequence,
        String.valueOf(last));
    records++;
    JsonNode before = record.path("before");
    if (before.isObject()) {
      totalsOf(before.required("Day").asText()).remove(before.required("Book").asText());
    }
    JsonNode after = record.path("after");
    if (after.isObject()) {
      totalsOf(after.required("Day").asText())
          .put(
              after.required("Book").asText(),
              new BookTotal(after.required("Trades").asLong(), after.required("Amount").asLong()));
    }
  }

  private Map<String, BookTotal> totalsOf(String day) {
    return totalsByDay.computeIfAbsent(day, absent -> new HashMap<>());
  }
}
