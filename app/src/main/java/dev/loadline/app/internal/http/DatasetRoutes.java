package dev.loadline.app.internal.http;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.protocol.AccessRole;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Watch;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.processor.internal.json.ValueJson;
import dev.loadline.store.Aggregate;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.value.Names;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** How the dataset's parts connect, and which dates its tables hold. */
final class DatasetRoutes {

  private final Node node;
  private final Definition dataset;

  DatasetRoutes(Node node) {
    this.node = node;
    this.dataset = Definition.of(node.settings().dataset());
  }

  void describe(Exchange exchange) throws IOException {
    exchange.respond(
        json -> {
          json.writeStringField("name", dataset.name());
          json.writeNumberField("segments", dataset.segments());
          json.writeBooleanField(
              "mayWrite", TokenGuard.roleOf(exchange.context()).includes(AccessRole.WRITE));
          json.writeArrayFieldStart("tables");
          for (Table table : dataset.tables().values()) {
            begin(json, table.name());
            json.writeStringField("dateColumn", dateColumn(table).orElse(null));
            json.writeStringField("partitionBy", table.partitionBy().orElse(null));
            json.writeEndObject();
          }
          json.writeEndArray();
          json.writeArrayFieldStart("topics");
          for (Topic topic : dataset.topics().values()) {
            begin(json, topic.name());
            writeTables(json, "tables", topic.tables());
            json.writeEndObject();
          }
          json.writeEndArray();
          json.writeArrayFieldStart("watches");
          for (Watch watch : dataset.watches().values()) {
            begin(json, watch.name());
            writeTables(json, "tables", tablesOf(watch.topics()));
            json.writeEndObject();
          }
          json.writeEndArray();
          json.writeArrayFieldStart("aliases");
          for (String alias : dataset.aliases().keySet()) {
            begin(json, alias);
            writeTables(json, "tables", tablesOf(List.of(alias)));
            json.writeEndObject();
          }
          json.writeEndArray();
          json.writeArrayFieldStart("triggers");
          for (NamedTrigger trigger : dataset.triggers().values()) {
            begin(json, trigger.name());
            writeTables(json, "inputs", trigger.inputs());
            writeTables(json, "outputs", trigger.outputs());
            json.writeEndObject();
          }
          json.writeEndArray();
        });
  }

  void dates(Exchange exchange) throws IOException {
    Table table = TableRoutes.table(dataset.tables(), exchange.pathParameter("name"));
    String column =
        dateColumn(table)
            .orElseThrow(
                () ->
                    new Problem(
                        HttpStatus.NOT_FOUND,
                        "The table " + Names.quote(table.name()) + " has no date in its key."));
    ReadRequest.serve(
        exchange,
        node,
        reading ->
            respond(exchange, column, countByDate(reading.query(table.name()), table, column)));
  }

  private static void respond(Exchange exchange, String column, Map<Object, Long> rowsByDate)
      throws IOException {
    exchange.respond(
        json -> {
          json.writeStringField("column", column);
          json.writeArrayFieldStart("dates");
          for (Map.Entry<Object, Long> date : rowsByDate.entrySet()) {
            json.writeStartObject();
            json.writeStringField("date", date.getKey().toString());
            json.writeNumberField("rows", date.getValue());
            json.writeEndObject();
          }
          json.writeEndArray();
        });
  }

  /** A partition knows its number of rows, so only other tables are scanned. */
  private static Map<Object, Long> countByDate(Query rows, Table table, String column) {
    Map<Object, Long> counts = new LinkedHashMap<>();
    if (table.partitionBy().equals(Optional.of(column))) {
      for (Row partition : rows.distinct(column)) {
        Object date = Objects.requireNonNull(partition.get(column));
        counts.put(date, rows.where(column, date).count());
      }
    } else {
      String count = column + " rows";
      for (Row group : rows.aggregate(List.of(column), Aggregate.count().as(count))) {
        counts.put(
            Objects.requireNonNull(group.get(column)),
            (Long) Objects.requireNonNull(group.get(count)));
      }
    }
    return counts;
  }

  private static Optional<String> dateColumn(Table table) {
    return Stream.concat(table.partitionBy().stream(), table.key().stream())
        .filter(name -> table.column(name).type().equals(ColumnType.DATE))
        .findFirst();
  }

  private List<String> tablesOf(List<String> topics) {
    return dataset.resolve(topics).stream().flatMap(topic -> topic.tables().stream()).toList();
  }

  private static void begin(JsonGenerator json, String name) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", name);
  }

  /** In the order of declaration, and without the tables in which triggers keep their state. */
  private void writeTables(JsonGenerator json, String field, Collection<String> tables)
      throws IOException {
    json.writeFieldName(field);
    ValueJson.write(json, dataset.tables().keySet().stream().filter(tables::contains).toList());
  }
}
