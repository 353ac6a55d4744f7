/**
 * Topics that follow a Kafka topic. Start from {@link
 * dev.loadline.connectors.kafka.KafkaSource#of}.
 */
@NullMarked
package dev.loadline.connectors.kafka;

import org.jspecify.annotations.NullMarked;
