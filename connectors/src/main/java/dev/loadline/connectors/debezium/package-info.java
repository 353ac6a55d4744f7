/**
 * The change feed for Debezium's consumers. Start from {@link
 * dev.loadline.connectors.debezium.DebeziumFeed}.
 */
@NullMarked
package dev.loadline.connectors.debezium;

import org.jspecify.annotations.NullMarked;
