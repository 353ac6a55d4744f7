/**
 * The command line's side of the HTTP API. It is built for a fast start: nothing here loads Kafka,
 * RocksDB, the server or a logger.
 */
@NullMarked
package dev.loadline.app.internal.client;

import org.jspecify.annotations.NullMarked;
