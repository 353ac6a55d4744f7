package dev.loadline.connectors.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.value.Names;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Takes the row out of a change event in Debezium's JSON, with or without the schema around it. For
 * one thread.
 */
public final class DebeziumEnvelope {

  /** What Debezium writes for a large value that an update has left alone. */
  private static final byte[] UNAVAILABLE = "\"__debezium_unavailable_value\"".getBytes(UTF_8);

  /** Where a member's name begins in the text, and where its value lies. */
  private record Span(int name, int from, int to) {}

  private DebeziumSchema schema = DebeziumSchema.NONE;

  /** Of a record's value, or of a tombstone's key. */
  public JsonMessage unwrap(JsonMessage message) {
    if (!message.isJson()) {
      return message;
    }
    JsonScanner scanner = JsonScanner.over(message.text());
    try {
      if (scanner.peek() == '{') {
        Map<String, Span> members = members(scanner, scanner.at);
        scanner.peek();
        return scanner.at == message.text().length ? unwrap(message, scanner, members) : message;
      }
    } catch (JsonScanner.NotJson | JsonLimits.Passed e) {
      // Its reader meets the same, and has the words for it.
    } catch (IllegalArgumentException e) {
      return message.faulty(String.valueOf(e.getMessage()));
    }
    return message;
  }

  private JsonMessage unwrap(JsonMessage message, JsonScanner scanner, Map<String, Span> outer) {
    Span described = outer.get("schema");
    Span payload = outer.size() == 2 && described != null ? outer.get("payload") : null;
    Map<String, Span> members = outer;
    DebeziumSchema types = DebeziumSchema.NONE;
    if (described != null && payload != null) {
      members = object(scanner, outer, "payload");
      schema = schema.of(scanner.bytes, described.from, described.to);
      types = schema;
    }
    if (message.kind() == JsonMessage.Kind.DELETE) {
      return row(message, scanner, members, types, JsonMessage.Kind.DELETE);
    }
    Span op = members.get("op");
    if (op == null) {
      return message.faulty("it has no op, so it is no change event of Debezium's");
    }
    String code = new String(scanner.bytes, op.from, op.to - op.from, UTF_8);
    return switch (code) {
      case "\"c\"", "\"r\"", "\"u\"" ->
          row(message, scanner, object(scanner, members, "after"), types, JsonMessage.Kind.UPSERT);
      case "\"d\"" ->
          row(message, scanner, object(scanner, members, "before"), types, JsonMessage.Kind.DELETE);
      default ->
          message.faulty(
              "its op is %s, and only c, r, u and d change a row"
                  .formatted(Names.printable(Names.shortened(code))));
    };
  }

  private static JsonMessage row(
      JsonMessage event,
      JsonScanner scanner,
      Map<String, Span> fields,
      DebeziumSchema types,
      JsonMessage.Kind kind) {
    ByteSink row = new ByteSink(256);
    row.put('{');
    fields.forEach(
        (name, value) -> {
          if (Arrays.equals(
              scanner.bytes, value.from, value.to, UNAVAILABLE, 0, UNAVAILABLE.length)) {
            return;
          }
          if (row.size() > 1) {
            row.put(',');
          }
          row.put(scanner.bytes, value.name, value.from);
          byte[] plain = types.decoded(name, scanner.bytes, value.from, value.to);
          if (plain == null) {
            row.put(scanner.bytes, value.from, value.to);
          } else {
            row.put(plain, 0, plain.length);
          }
        });
    row.put('}');
    return new JsonMessage(event.offset(), row.toArray(), kind, null);
  }

  private static Map<String, Span> object(
      JsonScanner scanner, Map<String, Span> members, String name) {
    Span value = members.get(name);
    if (value == null || scanner.bytes[value.from] != '{') {
      throw new IllegalArgumentException("it has no object under " + Names.quote(name));
    }
    return members(scanner, value.from);
  }

  private static Map<String, Span> members(JsonScanner scanner, int brace) {
    Map<String, Span> members = new LinkedHashMap<>();
    scanner.at = brace;
    for (boolean more = scanner.enter(1, '}'); more; more = scanner.hasMore('}')) {
      int start = scanner.at;
      String name = scanner.name();
      scanner.expect(':');
      scanner.peek();
      int from = scanner.at;
      scanner.skipValue(1);
      if (members.put(name, new Span(start, from, scanner.at)) != null) {
        throw new IllegalArgumentException(
            "it has the key " + Names.quote(name) + " twice. Keep one");
      }
    }
    return members;
  }
}
