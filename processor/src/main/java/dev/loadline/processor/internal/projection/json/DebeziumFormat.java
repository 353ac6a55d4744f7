package dev.loadline.processor.internal.projection.json;

/**
 * How a Debezium feed writes its records.
 *
 * @param schemas each key and value has its Kafka Connect schema
 * @param tombstones a record with no value follows each delete
 * @param timesAsText dates and timestamps are ISO 8601, and not Debezium's numbers
 */
public record DebeziumFormat(boolean schemas, boolean tombstones, boolean timesAsText) {}
