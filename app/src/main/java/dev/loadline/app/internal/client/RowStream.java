package dev.loadline.app.internal.client;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A query's rows as they arrive. A value is null, text, a boolean, an exact number, a double or a
 * {@code double[]}. A stream that breaks off is a {@link NoAnswerException}.
 */
public final class RowStream implements RowAnswer {

  private final JsonParser json;
  private final Runnable disconnect;
  private final List<String> columns = new ArrayList<>();
  private final List<String> types = new ArrayList<>();
  private long rowsRead;

  RowStream(InputStream body, Runnable disconnect) throws IOException {
    this.json = ReplyFields.JSON.createParser(body);
    this.disconnect = disconnect;
    json.nextToken();
    for (String name = json.nextFieldName(); !"rows".equals(name); name = json.nextFieldName()) {
      if (name == null) {
        throw new IOException("the answer has no rows");
      }
      json.nextToken();
      for (ReplyFields column :
          name.equals("columns") ? ReplyFields.readList(json) : List.<ReplyFields>of()) {
        columns.add(column.text("name"));
        types.add(column.text("type"));
      }
      json.skipChildren();
    }
    json.nextToken();
  }

  public List<String> columns() {
    return columns;
  }

  /** The next row's values, in the columns' order; empty after the last row. */
  public Optional<List<@Nullable Object>> next() {
    try {
      if (json.nextToken() == JsonToken.END_ARRAY) {
        requireWhole();
        return Optional.empty();
      }
      List<@Nullable Object> row = new ArrayList<>(columns.size());
      while (json.nextFieldName() != null) {
        row.add(readValue(types.get(row.size()).equals("double")));
      }
      rowsRead++;
      return Optional.of(row);
    } catch (IOException e) {
      throw RowAnswer.brokeOff(rowsRead, e);
    }
  }

  @Override
  public void close() {
    disconnect.run();
  }

  /** A query that fails after its first rows says why behind them. */
  private void requireWhole() throws IOException {
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      if (name.equals("error")) {
        throw new QueryFailedException(ReplyFields.readObject(json).text("detail"), rowsRead);
      }
      json.skipChildren();
    }
  }

  private @Nullable Object readValue(boolean isDouble) throws IOException {
    return switch (json.nextToken()) {
      case VALUE_NULL -> null;
      case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
      case START_ARRAY -> readVector(json);
      case VALUE_STRING -> isDouble ? Double.valueOf(json.getText()) : json.getText();
      default -> isDouble ? Double.valueOf(json.getText()) : new BigDecimal(json.getText());
    };
  }

  static double[] readVector(JsonParser json) throws IOException {
    List<String> elements = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      elements.add(json.getText());
    }
    return elements.stream().mapToDouble(Double::parseDouble).toArray();
  }
}
