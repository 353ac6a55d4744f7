package dev.loadline.connectors.internal.kafka;

import org.jspecify.annotations.Nullable;

/** Kafka failed a running dataset. No command is to blame. */
public final class KafkaFaultException extends IllegalStateException {

  private static final long serialVersionUID = 1L;

  KafkaFaultException(String message) {
    super(message);
  }

  KafkaFaultException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
