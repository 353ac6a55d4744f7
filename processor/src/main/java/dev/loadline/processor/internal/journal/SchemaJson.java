package dev.loadline.processor.internal.journal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.TableLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A schema as JSON. Tables and columns are listed by id. {@code failed}, {@code changed}, {@code
 * adopted} and {@code former} are left out when empty.
 *
 * <pre>
 * {"version": 1, "segments": 1, "triggers": {"name": "fingerprint"},
 *  "failed": {"name": {"cause": "text", "tables": ["Totals"]}}, "changed": ["name"], "adopted": ["name"],
 *  "former": {"Trades.Old": "New", "Scratch": ""},
 *  "tables": [{"id": 0, "name": "Trades", "key": ["Day"], "partitionBy": "Day", "changes": false,
 *              "columns": [{"id": 0, "name": "Day", "type": "date", "nullable": false}]}]}
 * </pre>
 */
public final class SchemaJson {

  private static final ObjectMapper JSON = new ObjectMapper();

  private SchemaJson() {}

  public static String write(Schema schema) {
    ObjectNode root = JSON.createObjectNode();
    root.put("version", schema.version()).put("segments", schema.segments());
    ObjectNode triggers = root.putObject("triggers");
    new TreeMap<>(schema.triggers()).forEach(triggers::put);
    schema
        .staleness()
        .failed()
        .forEach(
            (trigger, failure) -> {
              ObjectNode node = root.withObjectProperty("failed").putObject(trigger);
              failure.tables().forEach(node.put("cause", failure.cause()).putArray("tables")::add);
            });
    schema.staleness().changed().forEach(name -> root.withArrayProperty("changed").add(name));
    new TreeSet<>(schema.adopted()).forEach(name -> root.withArrayProperty("adopted").add(name));
    schema
        .catalog()
        .formerNames()
        .forEach((old, now) -> root.withObjectProperty("former").put(old, now));
    ArrayNode tables = root.putArray("tables");
    for (TableLayout layout : schema.catalog().layouts()) {
      Table table = layout.table();
      ObjectNode node = tables.addObject().put("id", layout.id()).put("name", table.name());
      table.key().forEach(node.putArray("key")::add);
      table.partitionBy().ifPresent(column -> node.put("partitionBy", column));
      ArrayNode columns = node.put("changes", table.publishesChanges()).putArray("columns");
      for (Column column : layout.columnsById()) {
        columns
            .addObject()
            .put("id", layout.idOf(column.name()))
            .put("name", column.name())
            .put("type", column.type().toString())
            .put("nullable", column.nullable());
      }
    }
    return root.toString();
  }

  public static Schema read(String json) {
    try {
      JsonNode root = JSON.readTree(json);
      List<TableLayout> layouts = new ArrayList<>();
      for (JsonNode node : root.required("tables")) {
        Table table = readTable(node);
        int version = root.required("version").asInt();
        layouts.add(new TableLayout(layouts.size(), version, table, table.columnNames()));
      }
      return new Schema(
          root.required("segments").asInt(),
          new Catalog(layouts, texts(root.path("former"))),
          texts(root.required("triggers")),
          readStaleness(root),
          Set.copyOf(names(root.path("adopted"))));
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw new JournalException("A stored schema is damaged: " + BinaryFields.damage(e), e);
    }
  }

  /** An object whose values are all texts. */
  public static SortedMap<String, String> texts(JsonNode object) {
    SortedMap<String, String> texts = new TreeMap<>();
    object.forEachEntry((name, text) -> texts.put(name, text.asText()));
    return texts;
  }

  private static List<String> names(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  private static Staleness readStaleness(JsonNode root) {
    SortedMap<String, Staleness.Failure> failed = new TreeMap<>();
    root.path("failed")
        .forEachEntry(
            (trigger, node) ->
                failed.put(
                    trigger,
                    new Staleness.Failure(
                        node.required("cause").asText(), names(node.required("tables")))));
    return new Staleness(failed, Set.copyOf(names(root.path("changed"))));
  }

  private static Table readTable(JsonNode node) {
    Table.Builder table = Table.named(node.required("name").asText());
    for (JsonNode column : node.required("columns")) {
      String name = column.required("name").asText();
      table.column(name, ColumnType.parse(column.required("type").asText()));
      if (!column.required("nullable").asBoolean()) {
        table.notNull(name);
      }
    }
    table.key(names(node.required("key")).toArray(String[]::new));
    node.optional("partitionBy").ifPresent(column -> table.partitionBy(column.asText()));
    if (node.required("changes").asBoolean()) {
      table.publishChanges();
    }
    return table.build();
  }
}
