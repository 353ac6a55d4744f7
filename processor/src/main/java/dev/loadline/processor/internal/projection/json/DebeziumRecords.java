package dev.loadline.processor.internal.projection.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.processor.internal.json.JsonCells;
import dev.loadline.processor.internal.json.JsonText;
import dev.loadline.processor.projection.PublishedOperation;
import dev.loadline.processor.projection.RowChanged;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.bytes.ByteSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Makes Debezium's records of one segment's operations. One thread uses it. */
public final class DebeziumRecords {
  /** Takes a record for a Kafka topic. */
  public interface Sink {
    void accept(String topic, byte[] key, byte @Nullable [] value);
  }

  private static final String TRANSACTIONS = "transaction";
  private static final int LONGEST_TOPIC = 249;
  private static final byte[] NULL = "null".getBytes(UTF_8);

  private final String dataset;
  private final String prefix;
  private final DebeziumFormat format;
  private final Sink sink;
  private final JsonCells out = new JsonCells(new ByteSink(1 << 10));
  private final SourceJson source;
  private final byte[] boundaryKeyStart;
  private final byte[] boundaryStart;
  private final byte[] sourceFields;
  private final Map<String, TableRecords> tables = new LinkedHashMap<>();
  private long changes;

  public DebeziumRecords(String dataset, String projection, DebeziumFormat format, Sink sink) {
    this.dataset = dataset;
    this.prefix = dataset + "." + projection + ".";
    this.format = format;
    this.sink = sink;
    source = new SourceJson(dataset);
    boundaryKeyStart = start(ConnectSchemas.transactionKey());
    boundaryStart = start(ConnectSchemas.transaction());
    out.raw(",\"connector\":\"loadline\",\"db\":");
    out.string(dataset);
    out.raw(",\"ts_ms\":");
    sourceFields = out.take();
  }

  public String transactionTopic() {
    return prefix + TRANSACTIONS;
  }

  /** A name that Kafka cannot have, or that is taken, is mended and gets its checksum. */
  public String topicOf(Table table) {
    String name = table.name();
    String plain = prefix + name.replaceAll("[^A-Za-z0-9_-]", "_");
    if (plain.equals(prefix + name)
        && plain.length() <= LONGEST_TOPIC
        && !name.equals(TRANSACTIONS)) {
      return plain;
    }
    CRC32C checksum = new CRC32C();
    checksum.update(name.getBytes(UTF_8));
    String suffix = "_%08x".formatted(checksum.getValue());
    return plain.substring(0, Math.min(plain.length(), LONGEST_TOPIC - suffix.length())) + suffix;
  }

  public void begin(PublishedOperation operation) {
    changes = 0;
    tables.values().forEach(table -> table.changes = 0);
    boundary("BEGIN", operation, "null", NULL);
  }

  public void change(RowChanged change) {
    TableRecords table = of(change.table());
    change(change, key(change), table.json(table.before, change.before()), after(change));
  }

  public void end(PublishedOperation operation) {
    String separator = "";
    out.raw("[");
    for (TableRecords table : tables.values()) {
      if (table.changes > 0) {
        out.raw(separator + "{\"data_collection\":");
        out.string(dataset + "." + table.definition.name());
        out.raw(",\"event_count\":" + table.changes + "}");
        separator = ",";
      }
    }
    out.raw("]");
    boundary("END", operation, Long.toString(changes), out.take());
  }

  /** The record's whole key. */
  byte[] key(RowChanged change) {
    TableRecords table = of(change.table());
    out.raw(table.keyStart);
    table.key.write(change.row());
    return finish();
  }

  byte[] after(RowChanged change) {
    TableRecords table = of(change.table());
    return table.json(table.after, change.after());
  }

  /** Takes these in place of the change's own rows. */
  void change(RowChanged change, byte[] key, byte @Nullable [] before, byte @Nullable [] after) {
    TableRecords table = of(change.table());
    source.moveTo(change);
    out.raw(table.valueStart);
    out.raw(SourceJson.startOf(change.kind()));
    out.raw(before == null ? NULL : before);
    out.raw(SourceJson.AFTER);
    out.raw(after == null ? NULL : after);
    out.raw(source.beforeOrder());
    out.integer(++changes);
    out.raw(",\"data_collection_order\":");
    out.integer(++table.changes);
    out.raw("}");
    out.raw(source.sourceStart());
    out.raw(sourceFields);
    out.integer(change.operation().time().toEpochMilli());
    out.raw(source.sourceRest());
    out.raw("}}");
    sink.accept(table.topic, key, finish());
    if (change.kind() == RowChanged.Kind.DELETE && format.tombstones()) {
      sink.accept(table.topic, key, null);
    }
  }

  /** The JSON of the row that a change's record leaves. Null for a delete, and for a stranger's. */
  static byte @Nullable [] afterIn(byte[] value) {
    try (JsonParser json = JsonText.parser(value)) {
      json.nextToken();
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        boolean isObject = json.nextToken() == JsonToken.START_OBJECT;
        if (name.equals("payload") && isObject) {
          continue;
        }
        int start = (int) json.currentTokenLocation().getByteOffset();
        json.skipChildren();
        if (name.equals("after") && isObject) {
          return Arrays.copyOfRange(value, start, (int) json.currentLocation().getByteOffset());
        }
      }
      return null;
    } catch (IOException e) {
      return null;
    }
  }

  private void boundary(String status, PublishedOperation operation, String count, byte[] counts) {
    String id = "\"id\":\"" + SourceJson.id(operation) + "\"";
    out.raw(boundaryKeyStart);
    out.raw("{" + id + "}");
    byte[] key = finish();
    out.raw(boundaryStart);
    out.raw(
        "{\"status\":\""
            + status
            + "\","
            + id
            + ",\"event_count\":"
            + count
            + ",\"data_collections\":");
    out.raw(counts);
    out.raw(",\"ts_ms\":" + operation.time().toEpochMilli() + "}");
    sink.accept(transactionTopic(), key, finish());
  }

  /** What comes before a payload. */
  private byte[] start(ObjectNode schema) {
    return (format.schemas() ? "{\"schema\":" + schema + ",\"payload\":" : "").getBytes(UTF_8);
  }

  private byte[] finish() {
    out.raw(format.schemas() ? "}" : "");
    return out.take();
  }

  @SuppressWarnings("ReferenceEquality")
  private TableRecords of(Table table) {
    TableRecords known = tables.get(table.name());
    if (known == null || known.definition != table) {
      known = new TableRecords(table);
      tables.put(table.name(), known);
    }
    return known;
  }

  private final class TableRecords {
    final Table definition;
    final String topic;
    final byte[] keyStart;
    final byte[] valueStart;
    final RowJson key;
    final RowJson before;
    final RowJson after;

    /** In the open operation. */
    long changes;

    TableRecords(Table table) {
      definition = table;
      topic = topicOf(table);
      keyStart = start(ConnectSchemas.key(topic, table, format));
      valueStart = start(ConnectSchemas.envelope(topic, table, format));
      DebeziumCells cells = new DebeziumCells(out, format, table.name());
      key = new RowJson(out, table, table.key(), cells::of);
      before = new RowJson(out, table, table.columnNames(), cells::of);
      after = new RowJson(out, table, table.columnNames(), cells::of);
    }

    byte[] json(RowJson side, @Nullable Row row) {
      side.write(row);
      return out.take();
    }
  }
}
