package dev.loadline.processor.internal.projection.json;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import java.util.List;

/** The schemas of a Debezium feed's records, as Kafka Connect's {@code JsonConverter} has them. */
final class ConnectSchemas {
  private static final String DEBEZIUM = "io.debezium.connector.common.";

  private ConnectSchemas() {}

  static ObjectNode key(String topic, Table table, DebeziumFormat format) {
    return struct(
        topic + ".Key",
        table.key().stream()
            .map(table::column)
            .map(
                column ->
                    of(column, format).put("optional", column.type().equals(ColumnType.DOUBLE)))
            .toList());
  }

  /** Every column is optional, since an old row may be of an earlier shape. */
  static ObjectNode envelope(String topic, Table table, DebeziumFormat format) {
    ObjectNode row =
        struct(
            topic + ".Value", table.columns().stream().map(column -> of(column, format)).toList());
    ObjectNode source =
        struct(
            "dev.loadline.Source",
            List.of(
                field("connector", "string"),
                field("name", "string"),
                field("db", "string"),
                field("table", "string"),
                field("ts_ms", "int64"),
                field("segment", "int32"),
                field("snapshot", "boolean"),
                field("command", "string"),
                field("token", "string"),
                field("operation", "string"),
                field("topic", "string"),
                field("trigger", "string")));
    ObjectNode transaction =
        struct(
            "event.block",
            List.of(
                field("id", "string"),
                field("total_order", "int64"),
                field("data_collection_order", "int64")));
    return struct(
        topic + ".Envelope",
        List.of(
            field("before", row.deepCopy()),
            field("after", row),
            source.put("field", "source"),
            field("op", "string").put("optional", false),
            field("ts_ms", "int64"),
            field("transaction", transaction)));
  }

  static ObjectNode transactionKey() {
    return struct(DEBEZIUM + "TransactionMetadataKey", List.of(field("id", "string")));
  }

  static ObjectNode transaction() {
    ObjectNode collection =
        struct(
            "event.collection",
            List.of(field("data_collection", "string"), field("event_count", "int64")));
    return struct(
        DEBEZIUM + "TransactionMetadataValue",
        List.of(
            field("status", "string"),
            field("id", "string"),
            field("event_count", "int64"),
            field("data_collections", "array").set("items", collection),
            field("ts_ms", "int64")));
  }

  private static ObjectNode of(Column column, DebeziumFormat format) {
    String name = column.name();
    ColumnType type = column.type();
    return switch (type.kind()) {
      case STRING -> field(name, "string");
      case INT -> field(name, "int32");
      case LONG -> field(name, "int64");
      case DOUBLE -> field(name, "double");
      case BOOLEAN -> field(name, "boolean");
      case DOUBLE_ARRAY -> field(name, "array").set("items", type("double"));
      case DATE ->
          format.timesAsText()
              ? field(name, "string")
              : logical(name, "int32", "io.debezium.time.Date");
      case TIMESTAMP ->
          format.timesAsText()
              ? field(name, "string")
              : logical(name, "int64", "io.debezium.time.MicroTimestamp");
      case INSTANT -> logical(name, "string", "io.debezium.time.ZonedTimestamp");
      case DECIMAL -> {
        ObjectNode decimal = logical(name, "bytes", "org.apache.kafka.connect.data.Decimal");
        decimal
            .putObject("parameters")
            .put("scale", Integer.toString(type.scale()))
            .put("connect.decimal.precision", Integer.toString(type.precision()));
        yield decimal;
      }
    };
  }

  private static ObjectNode struct(String name, List<ObjectNode> fields) {
    ObjectNode struct = type("struct").put("optional", false).put("name", name);
    struct.putArray("fields").addAll(fields);
    return struct;
  }

  private static ObjectNode logical(String name, String type, String meaning) {
    return field(name, type).put("name", meaning).put("version", 1);
  }

  private static ObjectNode field(String name, String type) {
    return field(name, type(type));
  }

  private static ObjectNode field(String name, ObjectNode schema) {
    return schema.put("optional", true).put("field", name);
  }

  private static ObjectNode type(String type) {
    return JsonNodeFactory.instance.objectNode().put("type", type).put("optional", true);
  }
}
