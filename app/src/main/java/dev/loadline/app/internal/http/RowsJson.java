package dev.loadline.app.internal.http;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadline.processor.internal.json.ValueJson;
import dev.loadline.store.Column;
import dev.loadline.store.Row;
import java.io.IOException;
import java.util.List;

/** Columns and rows as every route writes them. */
final class RowsJson {

  private RowsJson() {}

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

  static void writeRow(JsonGenerator json, List<Column> columns, Row row) throws IOException {
    json.writeStartObject();
    for (Column column : columns) {
      json.writeFieldName(column.name());
      ValueJson.write(json, row.get(column.name()));
    }
    json.writeEndObject();
  }
}
