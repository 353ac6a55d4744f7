/**
 * A dataset on Kafka: its command stream, its journal, and a sender that waits for outcomes. {@link
 * dev.loadline.connectors.internal.kafka.KafkaDataset} is the way in. Every wait has a deadline.
 */
@NullMarked
package dev.loadline.connectors.internal.kafka;

import org.jspecify.annotations.NullMarked;
