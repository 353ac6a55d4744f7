package dev.loadline.app.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.loadline.processor.internal.json.JsonText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The body of a query: the statement itself, or JSON that has it and its parameters.
 *
 * @param parameters each null, text, or a list of those. A number is its text, with all its digits
 */
record SqlRequest(String sql, List<@Nullable Object> parameters) {

  /** A wrong body is an {@link IllegalArgumentException}. */
  static SqlRequest of(byte[] body) {
    String text;
    try {
      text = UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString();
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException("The statement is not UTF-8.", e);
    }
    text = text.replaceFirst("^\\x{FEFF}", "");
    if (!text.stripLeading().startsWith("{")) {
      return new SqlRequest(text, List.of());
    }
    try (JsonParser json = JsonText.parser(body)) {
      return read(json);
    } catch (IOException notJson) {
      throw wrongForm();
    }
  }

  private static SqlRequest read(JsonParser json) throws IOException {
    String sql = null;
    List<@Nullable Object> parameters = List.of();
    json.nextToken();
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      JsonToken value = json.nextToken();
      if (field.equals("sql") && value == JsonToken.VALUE_STRING) {
        sql = json.getText();
      } else if (field.equals("parameters") && value == JsonToken.START_ARRAY) {
        parameters = values(json, true);
      } else {
        throw wrongForm();
      }
    }
    if (sql == null || json.nextToken() != null) {
      throw wrongForm();
    }
    return new SqlRequest(sql, parameters);
  }

  private static List<@Nullable Object> values(JsonParser json, boolean takesLists)
      throws IOException {
    List<@Nullable Object> values = new ArrayList<>();
    for (JsonToken next = json.nextToken(); next != JsonToken.END_ARRAY; next = json.nextToken()) {
      if (next == JsonToken.START_ARRAY && takesLists) {
        values.add(values(json, false));
      } else if (next.isScalarValue()) {
        values.add(next == JsonToken.VALUE_NULL ? null : json.getText());
      } else {
        throw wrongForm();
      }
    }
    return values;
  }

  private static IllegalArgumentException wrongForm() {
    return new IllegalArgumentException(
        "Send the statement itself as the body, or JSON such as {\"sql\": \"SELECT $1\", \"parameters\": [1]}.");
  }
}
