package dev.loadline.app.internal.http;

import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.protocol.ScopeSyntax;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.json.ValueJson;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.store.Query;
import dev.loadline.store.Table;
import dev.loadline.store.internal.query.StoredRows;
import dev.loadline.store.internal.value.Names;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.List;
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
            RowsResponse.writeColumns(json, table.columns());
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
    PageMark page =
        exchange.parameter("page").map(mark -> PageMark.parse(table, mark)).orElse(PageMark.START);
    boolean stale = exchange.flag("stale");
    boolean count = exchange.flag("count");
    ReadRequest.serve(
        exchange,
        node,
        reading -> {
          if (!stale && !reading.isUnchanged(table.name(), page.versions())) {
            throw new Problem(
                HttpStatus.CONFLICT,
                "Table %s has changed since the page before, so the pages would not show one state. Start again from the first page, or leave out limit to get all rows at once."
                    .formatted(table.name()));
          }
          Query query =
              reading.query(table.name()).where(where.condition(where.keys())).where(page.rows());
          if (count) {
            exchange.respond(
                json -> json.writeNumberField("count", Math.min(limit, query.count())));
          } else {
            send(exchange, table, new RowPage(table, (StoredRows) query, limit), reading);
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

  private static void send(Exchange exchange, Table table, RowPage rows, Reading reading)
      throws IOException {
    RowsResponse.send(
        exchange,
        reading,
        table.columns(),
        rows,
        json -> {
          List<String> key = rows.keyBeforeMore().orElse(null);
          if (key != null) {
            json.writeStringField("next", PageMark.after(key, reading.versions(table.name())));
          }
        });
  }

  static long limit(String text) {
    if (!text.matches("[0-9]{1,18}")) {
      throw new IllegalArgumentException(
          "The limit is a number of rows, 0 or more, and not " + Names.quote(text) + ".");
    }
    return Long.parseLong(text);
  }
}
