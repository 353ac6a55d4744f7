package dev.loadline.app.internal.config;

import dev.loadline.connectors.internal.kafka.ClientProperties;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Reads {@code kafka}. What the environment supplies may be secret, and reaches no message. */
final class KafkaReader {

  private static final String SERVERS = "bootstrap.servers";

  private KafkaReader() {}

  static Map<String, String> read(Setting kafka) {
    Map<String, String> properties = new LinkedHashMap<>();
    boolean complete =
        kafka.attempt(
            whole ->
                whole.entries().forEach(e -> e.attempt(p -> properties.put(p.key(), p.text()))));
    if (complete && properties.getOrDefault(SERVERS, "").isBlank()) {
      kafka.report(
          "kafka needs " + SERVERS + ". To use the embedded broker, leave out the key kafka.");
    } else if (complete && refusal(properties).isPresent()) {
      blame(kafka, properties);
    }
    return Collections.unmodifiableMap(properties);
  }

  /** Tries the properties one by one, which finds all the faulty ones and their lines. */
  private static void blame(Setting kafka, Map<String, String> properties) {
    if (!kafka.attempt(whole -> whole.entries().forEach(KafkaReader::check))) {
      return;
    }
    Map<String, String> typed = new LinkedHashMap<>();
    kafka.entries().forEach(property -> typed.put(property.key(), property.typed()));
    report(kafka, properties, typed);
  }

  private static void check(Setting property) {
    report(
        property, alone(property.key(), property.text()), alone(property.key(), property.typed()));
  }

  /** A refusal is safe to show if it reads the same with the variables left unfilled. */
  private static void report(Setting place, Map<String, String> filled, Map<String, String> typed) {
    refusal(filled)
        .ifPresent(
            reason ->
                place.report(
                    refusal(typed).equals(Optional.of(reason))
                        ? reason
                        : "Kafka does not accept what the environment gives for %s. It is not shown, since it may be secret."
                            .formatted(place.key())));
  }

  private static Map<String, String> alone(String key, String value) {
    Map<String, String> properties = new HashMap<>(Map.of(SERVERS, "localhost:9092"));
    properties.put(key, value);
    return properties;
  }

  private static Optional<String> refusal(Map<String, String> properties) {
    try {
      ClientProperties.check(properties);
      return Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }
}
