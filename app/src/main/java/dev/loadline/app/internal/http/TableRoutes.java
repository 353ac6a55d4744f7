package dev.loadline.app.internal.http;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.protocol.ScopeSyntax;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.definition.Definition;
import dev.loadline.processor.internal.json.ValueJson;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.value.Names;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;

/** The dataset's tables, and their rows. */
final class TableRoutes {

  private final Node node;
  private final Map<String, Table> tables;

  TableRoutes(Node node) {
    this.node = node;
    this.tables = Definition.of(node.settings().dataset()).tables();
  }

  void list(Exchange exchange) throws IOException {
    exchange.respond(
        json -> {
          json.writeArrayFieldStart("tables");
          for (Table table : tables.values()) {
            json.writeStartObject();
            json.writeStringField("name", table.name());
            RowsJson.writeColumns(json, table.columns());
            json.writeFieldName("key");
            ValueJson.write(json, table.key());
            json.writeStringField("partitionBy", table.partitionBy().orElse(null));
            json.writeEndObject();
          }
          json.writeEndArray();
        });
  }

  void rows(Exchange exchange) throws IOException {
    Table table = table(tables, exchange.pathParameter("name"));
    Scope where = ScopeSyntax.parse(exchange.parameters("where"));
    long limit = exchange.parameter("limit").map(TableRoutes::limit).orElse(Long.MAX_VALUE);
    Condition page =
        exchange
            .parameter("page")
            .map(mark -> PageMark.rowsAfter(table, mark))
            .orElse(Condition.all());
    boolean count = exchange.flag("count");
    ReadRequest.serve(
        exchange,
        node,
        reading -> {
          Query query =
              reading.query(table.name()).where(where.condition(where.keys())).where(page);
          if (count) {
            exchange.respond(
                json -> json.writeNumberField("count", Math.min(limit, query.count())));
          } else {
            exchange.respond(json -> writeRows(json, table, query.iterator(), limit));
          }
        });
  }

  static Table table(Map<String, Table> tables, String name) {
    Table table = tables.get(name);
    if (table == null) {
      throw new Problem(
          HttpStatus.NOT_FOUND,
          "There is no table " + Names.quote(name) + "." + Names.hint(name, tables.keySet()));
    }
    return table;
  }

  private static void writeRows(JsonGenerator json, Table table, Iterator<Row> rows, long limit)
      throws IOException {
    RowsJson.writeColumns(json, table.columns());
    json.writeArrayFieldStart("rows");
    Row last = null;
    for (long written = 0; written < limit && rows.hasNext(); written++) {
      last = rows.next();
      RowsJson.writeRow(json, table.columns(), last);
    }
    json.writeEndArray();
    if (last != null && rows.hasNext()) {
      json.writeStringField("next", PageMark.after(table, last));
    }
  }

  static long limit(String text) {
    if (!text.matches("[0-9]{1,18}")) {
      throw new IllegalArgumentException(
          "The limit is a number of rows, 0 or more, and not " + Names.quote(text) + ".");
    }
    return Long.parseLong(text);
  }
}
