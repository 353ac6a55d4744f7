package dev.loadline.app.internal.http;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadline.app.internal.output.JsonEncoder;
import dev.loadline.store.Column;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.parallel.QueryResources;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Streams batches as JSON, or as the file that a client asks for. */
final class RowsResponse {

  private RowsResponse() {}

  /**
   * The batches may throw a {@link Problem}. If it is too late for a status by then, the reason
   * follows the rows, and the response is never ended.
   *
   * @param rest what follows the rows in JSON
   */
  static void send(
      Exchange exchange, Tables from, List<Column> columns, Batches rows, Exchange.Fields rest)
      throws IOException {
    FileResponse file = FileResponse.askedFor(exchange).orElse(null);
    QueryResources resources = QueryResources.of(from);
    Route respond =
        file != null
            ? to -> file.send(columns, rows, resources)
            : to ->
                to.respond(
                    json -> {
                      writeJson(to, json, columns, rows);
                      rest.write(json);
                    });
    if (exchange.flag("spool") || (file != null && file.needsSpool())) {
      exchange.spooled(resources.spillFiles().get(), respond);
    } else {
      respond.handle(exchange);
    }
  }

  static void writeColumns(JsonGenerator json, List<Column> columns) throws IOException {
    json.writeArrayFieldStart("columns");
    for (Column column : columns) {
      json.writeStartObject();
      json.writeStringField("name", column.name());
      json.writeStringField("type", column.type().toString());
      json.writeBooleanField("nullable", column.nullable());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void writeJson(
      Exchange exchange, JsonGenerator json, List<Column> columns, Batches rows)
      throws IOException {
    writeColumns(json, columns);
    json.writeArrayFieldStart("rows");
    json.flush();
    OutputStream body = (OutputStream) json.getOutputTarget();
    try {
      new JsonEncoder(columns).encode(rows, (bytes, length, count) -> body.write(bytes, 0, length));
    } catch (Problem problem) {
      if (exchange.hasBegun()) {
        json.writeEndArray();
        json.writeObjectFieldStart("error");
        problem.writeFields(json);
        json.writeEndObject();
        json.flush();
        exchange.flush();
      }
      throw problem;
    }
    json.writeEndArray();
  }
}
