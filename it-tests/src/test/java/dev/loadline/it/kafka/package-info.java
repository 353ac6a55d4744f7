/** The Kafka connector and the embedded broker, on a real broker. */
@NullMarked
package dev.loadline.it.kafka;

import org.jspecify.annotations.NullMarked;
