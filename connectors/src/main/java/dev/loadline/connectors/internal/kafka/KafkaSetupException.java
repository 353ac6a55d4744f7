package dev.loadline.connectors.internal.kafka;

/** Kafka cannot be reached, or its topics do not suit the dataset. Nothing has started. */
public final class KafkaSetupException extends IllegalStateException {

  private static final long serialVersionUID = 1L;

  KafkaSetupException(String message) {
    super(message);
  }
}
