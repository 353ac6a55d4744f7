/** A single Kafka broker inside the process, for a dataset that names no other. */
@NullMarked
package dev.loadline.app.internal.broker;

import org.jspecify.annotations.NullMarked;
