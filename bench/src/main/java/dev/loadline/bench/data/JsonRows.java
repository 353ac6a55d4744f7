package dev.loadline.bench.data;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a table's rows from JSON objects, each as the text of its cells. */
public final class JsonRows {

  public static final JsonFactory JSON = new JsonFactory();

  private final Map<String, Integer> places = new HashMap<>();

  public JsonRows(ShapeTable table) {
    table.columns().forEach(column -> places.put(column.name(), places.size()));
  }

  /** Reads the row, or the list of rows, in one field of the document. */
  public void read(JsonParser json, String field, Consumer<List<@Nullable String>> rows)
      throws IOException {
    json.nextToken();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      JsonToken start = json.nextToken();
      if (!name.equals(field)) {
        json.skipChildren();
      } else if (start == JsonToken.START_OBJECT) {
        rows.accept(row(json));
      } else if (start == JsonToken.START_ARRAY) {
        while (json.nextToken() == JsonToken.START_OBJECT) {
          rows.accept(row(json));
        }
      }
    }
  }

  /** Reads the object at whose start the parser stands. */
  public List<@Nullable String> row(JsonParser json) throws IOException {
    List<@Nullable String> cells = new ArrayList<>(Collections.nCopies(places.size(), ""));
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      cells.set(Objects.requireNonNull(places.get(name), name), nextCell(json));
    }
    return cells;
  }

  private static @Nullable String nextCell(JsonParser json) throws IOException {
    JsonToken start = json.nextToken();
    if (start != JsonToken.START_ARRAY) {
      return start == JsonToken.VALUE_NULL ? null : json.getText();
    }
    StringJoiner numbers = new StringJoiner(",", "[", "]");
    while (json.nextToken() != JsonToken.END_ARRAY) {
      numbers.add(json.getText());
    }
    return numbers.toString();
  }
}
