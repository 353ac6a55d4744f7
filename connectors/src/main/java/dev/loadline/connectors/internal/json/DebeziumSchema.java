package dev.loadline.connectors.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.loadline.processor.internal.json.JsonText;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a change event's schema says are encoded: decimals as bytes, and dates and
 * timestamps as counts since 1970. It never changes.
 */
final class DebeziumSchema {

  static final DebeziumSchema NONE = new DebeziumSchema(new byte[0], Map.of());

  /** What is said of one column. */
  private record Encoding(String name, String scale) {}

  private final byte[] text;
  private final Map<String, Encoding> columns;

  private DebeziumSchema(byte[] text, Map<String, Encoding> columns) {
    this.text = text;
    this.columns = columns;
  }

  /** The schema in this JSON, which is mostly this one again. */
  DebeziumSchema of(byte[] json, int from, int to) {
    if (Arrays.equals(json, from, to, text, 0, text.length)) {
      return this;
    }
    byte[] own = Arrays.copyOfRange(json, from, to);
    List<Map<?, ?>> fields = fieldsOf(tree(own));
    for (Map<?, ?> field : fields) {
      if ("after".equals(field.get("field")) && field.containsKey("fields")) {
        fields = fieldsOf(field);
      }
    }
    Map<String, Encoding> found = new HashMap<>();
    for (Map<?, ?> field : fields) {
      if (field.get("field") instanceof String column && field.get("name") instanceof String name) {
        Object scale =
            field.get("parameters") instanceof Map<?, ?> given ? given.get("scale") : null;
        found.put(
            column, new Encoding(name.substring(name.lastIndexOf('.') + 1), String.valueOf(scale)));
      }
    }
    return new DebeziumSchema(own, found);
  }

  /**
   * The column's value as plain JSON, or null if it is that already.
   *
   * @throws IllegalArgumentException if it is not what the schema says
   */
  byte @Nullable [] decoded(String column, byte[] json, int from, int to) {
    Encoding encoding = columns.get(column);
    if (encoding == null || json[from] == 'n') {
      return null;
    }
    Object value = tree(Arrays.copyOfRange(json, from, to));
    try {
      String plain =
          switch (encoding.name) {
            case "Decimal" -> json[from] == '"' ? decimal(value, encoding.scale) : null;
            case "VariableScaleDecimal" ->
                value instanceof Map<?, ?> parts
                    ? decimal(parts.get("value"), parts.get("scale"))
                    : null;
            case "Date" -> '"' + LocalDate.ofEpochDay(count(value)).toString() + '"';
            case "Timestamp" -> timestamp(value, ChronoUnit.MILLIS);
            case "MicroTimestamp" -> timestamp(value, ChronoUnit.MICROS);
            case "NanoTimestamp" -> timestamp(value, ChronoUnit.NANOS);
            default -> null;
          };
      return plain == null ? null : plain.getBytes(UTF_8);
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw new IllegalArgumentException(
          "its %s is not the %s that its schema says".formatted(Names.quote(column), encoding.name),
          e);
    }
  }

  private static String decimal(@Nullable Object base64, @Nullable Object scale) {
    BigInteger unscaled =
        new BigInteger(Base64.getDecoder().decode(base64 instanceof String given ? given : ""));
    return new BigDecimal(unscaled, Math.toIntExact(count(scale))).toString();
  }

  private static String timestamp(@Nullable Object value, ChronoUnit unit) {
    return '"' + LocalDate.EPOCH.atStartOfDay().plus(count(value), unit).toString() + '"';
  }

  private static long count(@Nullable Object value) {
    return Long.parseLong(String.valueOf(value));
  }

  private static List<Map<?, ?>> fieldsOf(@Nullable Object struct) {
    return struct instanceof Map<?, ?> parts && parts.get("fields") instanceof List<?> fields
        ? fields.stream().filter(Map.class::isInstance).<Map<?, ?>>map(Map.class::cast).toList()
        : List.of();
  }

  /** Maps and lists, with every plain value as its text. */
  private static Object tree(byte[] json) {
    try (JsonParser parser = JsonText.parser(json)) {
      parser.nextToken();
      return tree(parser);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "its schema, or a value that it describes, is not plain JSON", e);
    }
  }

  private static Object tree(JsonParser parser) throws IOException {
    if (parser.isExpectedStartArrayToken()) {
      List<Object> elements = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        elements.add(tree(parser));
      }
      return elements;
    }
    if (parser.isExpectedStartObjectToken()) {
      Map<String, Object> members = new HashMap<>();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        members.put(name, tree(parser));
      }
      return members;
    }
    return parser.getText();
  }
}
