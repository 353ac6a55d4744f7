package dev.loadline.bench.soak;

import static dev.loadline.bench.soak.Violation.require;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * All outcomes on Kafka, against the commands there.
 *
 * @param commands how many records the command stream has
 */
record OutcomeAudit(long commands, List<Answer> answers) {

  /**
   * One segment's outcome.
   *
   * @param applied whether it is neither a failure, nor a duplicate, nor a watch's
   */
  record Answer(long offset, int segment, String id, boolean applied) {}

  private static final ObjectMapper JSON = new ObjectMapper();

  /** Reads to the end, and waits for the answers to copies that their sender no longer needed. */
  static OutcomeAudit read(String bootstrapServers, Referee referee) throws Exception {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", bootstrapServers, "isolation.level", "read_committed");
    var commands = new TopicPartition(SoakDataset.NAME + ".commands", 0);
    var outcomes = new TopicPartition(SoakDataset.NAME + ".outcomes", 0);
    List<Answer> answers = new ArrayList<>();
    try (var kafka =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      Map<TopicPartition, Long> ends = kafka.endOffsets(List.of(commands, outcomes));
      long sent = ends.getOrDefault(commands, 0L);
      kafka.assign(List.of(outcomes));
      kafka.seek(outcomes, 0);
      referee.await(
          "an outcome for each of " + sent + " commands",
          () -> {
            for (ConsumerRecord<String, String> record : kafka.poll(Duration.ofSeconds(1))) {
              answers.add(answer(JSON.readTree(record.value())));
            }
            return answers.stream().mapToLong(Answer::offset).distinct().count() >= sent
                && kafka.position(outcomes) >= ends.getOrDefault(outcomes, 0L);
          });
      return new OutcomeAudit(sent, answers);
    }
  }

  /**
   * Each record has an outcome, no segment gives two, and just the acknowledged ids were applied,
   * each once.
   */
  void check(Set<String> acknowledged) {
    Set<Long> answered = new HashSet<>();
    Set<String> applied = new HashSet<>();
    Set<Map.Entry<Integer, Object>> bySegment = new HashSet<>();
    for (Answer answer : answers) {
      answered.add(answer.offset());
      require(
          bySegment.add(Map.entry(answer.segment(), answer.offset())),
          "The command at 0:%s has two outcomes.",
          answer.offset());
      if (answer.applied()) {
        applied.add(answer.id());
        require(
            bySegment.add(Map.entry(answer.segment(), answer.id())),
            "The command %s was applied twice.",
            answer.id());
        require(
            acknowledged.contains(answer.id()),
            "The command %s was applied, and its sender was not told so.",
            answer.id());
      }
    }
    for (long offset = 0; offset < commands; offset++) {
      require(answered.contains(offset), "The command at 0:%s has no outcome.", offset);
    }
    for (String id : acknowledged) {
      require(applied.contains(id), "The command %s was acknowledged, and is lost.", id);
    }
  }

  private static Answer answer(JsonNode outcome) {
    return new Answer(
        Long.parseLong(outcome.required("position").asText().substring("0:".length())),
        outcome.required("segment").asInt(),
        outcome.required("id").asText(),
        outcome.required("status").asText().equals("OK")
            && !outcome.required("duplicate").asBoolean()
            && outcome.findValue("watch") == null);
  }
}
