package dev.loadline.app.internal.config;

import dev.loadline.connectors.kafka.KafkaSource;
import dev.loadline.processor.source.Source;

/** Reads a topic's {@code kafka}. */
final class KafkaSourceReader {

  private KafkaSourceReader() {}

  static Source read(Setting kafka, Section topic) {
    topic.ifPresent("require", r -> r.report("require names files, and a Kafka topic has none."));
    topic.ifPresent(
        "duplicates",
        rule -> {
          if (rule.text().equalsIgnoreCase("fail")) {
            rule.report("On a Kafka topic the later record wins. Leave duplicates out.");
          }
        });
    FileOptions options =
        new FileOptions(
            "topic", kafka, "format", "start", "absentAsNull", "maxRecords", "minInterval");
    Section section = options.section();
    KafkaSource source = section.required("topic").as(KafkaSource::of);
    section
        .optional("format", format -> format.oneOf("json", "debezium"))
        .filter("debezium"::equals)
        .ifPresent(debezium -> source.debezium());
    section
        .optional("start", start -> start.oneOf("earliest", "latest"))
        .filter("latest"::equals)
        .ifPresent(latest -> source.startAtLatest());
    section.ifTrue("absentAsNull", source::absentAsNull);
    section.ifPresent("maxRecords", most -> most.as(text -> source.maxRecords(most.whole())));
    section.ifPresent("minInterval", least -> source.minInterval(least.duration()));
    return source.format(options.format()).build();
  }
}
