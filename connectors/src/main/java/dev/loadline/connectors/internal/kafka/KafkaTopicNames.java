package dev.loadline.connectors.internal.kafka;

import java.util.regex.Pattern;

/** The names of a dataset's Kafka topics. */
record KafkaTopicNames(String dataset) {

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]{1,240}");

  KafkaTopicNames {
    if (!NAME.matcher(dataset).matches()) {
      throw new KafkaSetupException(
          "The dataset's name cannot name a Kafka topic."
              + " Use 1 to 240 of the letters A to Z, digits, '.', '_' and '-'.");
    }
  }

  String commands() {
    return dataset + ".commands";
  }

  String journal() {
    return dataset + ".journal";
  }

  String schemas() {
    return dataset + ".schemas";
  }

  String votes() {
    return dataset + ".votes";
  }

  String outcomes() {
    return dataset + ".outcomes";
  }
}
