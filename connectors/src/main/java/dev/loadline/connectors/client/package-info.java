/** For producers: send a command to a dataset's Kafka, and await its outcome. */
@NullMarked
package dev.loadline.connectors.client;

import org.jspecify.annotations.NullMarked;
