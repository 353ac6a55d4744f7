/**
 * A running dataset: its data folder, Kafka, the loader, and a thread for each segment. It knows
 * nothing of HTTP or of the dataset file.
 */
@NullMarked
package dev.loadline.app.internal.node;

import org.jspecify.annotations.NullMarked;
