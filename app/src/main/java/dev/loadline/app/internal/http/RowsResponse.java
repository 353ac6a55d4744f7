package dev.loadline.app.internal.http;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadline.app.internal.output.CsvEncoder;
import dev.loadline.app.internal.output.JsonEncoder;
import dev.loadline.app.internal.output.RowEncoder;
import dev.loadline.app.internal.protocol.CsvFrames;
import dev.loadline.store.Column;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.UnaryOperator;

/** Streams batches as JSON, or as {@link CsvFrames} to a client that accepts those. */
final class RowsResponse {

  private RowsResponse() {}

  /**
   * The batches may throw a {@link Problem}. If it is too late for a status by then, the reason
   * follows the rows, and the response is never ended.
   *
   * @param rest what follows the rows in JSON
   */
  static void send(Exchange exchange, List<Column> columns, Batches rows, Exchange.Fields rest)
      throws IOException {
    String accepted = String.valueOf(exchange.context().header("Accept"));
    if (CsvFrames.GUARDED.equals(accepted) || CsvFrames.RAW.equals(accepted)) {
      sendCsv(exchange, accepted, columns, rows);
    } else {
      exchange.respond(
          json -> {
            writeJson(exchange, json, columns, rows);
            rest.write(json);
          });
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
      copy(rows, new JsonEncoder(columns), (bytes, length, count) -> body.write(bytes, 0, length));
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

  private static void sendCsv(Exchange exchange, String type, List<Column> columns, Batches rows)
      throws IOException {
    CsvEncoder csv = new CsvEncoder(type.equals(CsvFrames.RAW));
    DataOutputStream body = new DataOutputStream(exchange.stream(type));
    List<String> names = columns.stream().map(Column::name).toList();
    CsvFrames.write(body, csv.line(names, UnaryOperator.identity()) + "\n", 0);
    try {
      copy(rows, csv, (bytes, length, count) -> CsvFrames.write(body, bytes, length, count));
    } catch (Problem problem) {
      if (exchange.hasBegun()) {
        CsvFrames.write(body, String.valueOf(problem.getMessage()), CsvFrames.LAST);
        exchange.flush();
      }
      throw problem;
    }
    CsvFrames.write(body, "", CsvFrames.LAST);
    body.close();
  }

  private static void copy(Batches rows, RowEncoder encoder, RowEncoder.Pieces pieces)
      throws IOException {
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      encoder.encode(batch, pieces);
    }
  }
}
