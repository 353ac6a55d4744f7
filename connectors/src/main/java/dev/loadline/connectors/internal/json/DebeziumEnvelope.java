package dev.loadline.connectors.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.processor.internal.ingest.split.HeaderFit;
import dev.loadline.processor.source.Fetch;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.value.Names;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Takes the row out of a change event in Debezium's JSON, with or without the schema around it. For
 * one thread.
 */
public final class DebeziumEnvelope {

  /** What Debezium writes for a large value that an update has left alone. */
  private static final byte[] UNAVAILABLE = "\"__debezium_unavailable_value\"".getBytes(UTF_8);

  private static final Set<String> UPSERTS = Set.of("\"c\"", "\"r\"", "\"u\"");

  /** Where a member's name begins in the text, and where its value lies. */
  private record Span(int name, int from, int to) {}

  private DebeziumSchema schema = DebeziumSchema.NONE;

  private final Function<List<String>, Set<String>> keyInputsOf;
  private List<String> lastFields = List.of();
  private Set<String> keyInputs = Set.of();

  /** The function says which of a row's fields make its key in the tables. */
  public DebeziumEnvelope(Function<List<String>, Set<String>> keyInputsOf) {
    this.keyInputsOf = keyInputsOf;
  }

  public static DebeziumEnvelope of(Fetch fetch) {
    return new DebeziumEnvelope(fields -> ((HeaderFit.Judge) fetch).fitOf(fields).keyInputs());
  }

  /** Of a record's value, or of a tombstone's key. An update of the key gives a delete first. */
  public List<JsonMessage> unwrap(JsonMessage message) {
    if (!message.isJson()) {
      return List.of(message);
    }
    JsonScanner scanner = JsonScanner.over(message.text());
    try {
      if (scanner.peek() == '{') {
        Map<String, Span> members = members(scanner, scanner.at);
        scanner.peek();
        return scanner.at == message.text().length
            ? unwrap(message, scanner, members)
            : List.of(message);
      }
    } catch (JsonScanner.NotJson | JsonLimits.Passed e) {
      // Its reader meets the same, and has the words for it.
    } catch (IllegalArgumentException e) {
      return List.of(message.faulty(String.valueOf(e.getMessage())));
    }
    return List.of(message);
  }

  private List<JsonMessage> unwrap(
      JsonMessage message, JsonScanner scanner, Map<String, Span> outer) {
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
      return List.of(row(message, scanner, members, types, JsonMessage.Kind.DELETE));
    }
    Span op = members.get("op");
    if (op == null) {
      throw new IllegalArgumentException("it has no op, so it is no change event of Debezium's");
    }
    String code = new String(scanner.bytes, op.from, op.to - op.from, UTF_8);
    if (code.equals("\"d\"")) {
      return List.of(
          row(
              message,
              scanner,
              object(scanner, members, "before"),
              types,
              JsonMessage.Kind.DELETE));
    }
    if (!UPSERTS.contains(code)) {
      throw new IllegalArgumentException(
          "its op is %s, and only c, r, u and d change a row"
              .formatted(Names.printable(Names.shortened(code))));
    }
    Map<String, Span> after = object(scanner, members, "after");
    JsonMessage upsert = row(message, scanner, after, types, JsonMessage.Kind.UPSERT);
    Span old = members.get("before");
    if (old != null && scanner.bytes[old.from] == '{') {
      Map<String, Span> before = members(scanner, old.from);
      if (changesKey(scanner.bytes, before, after)) {
        return List.of(row(message, scanner, before, types, JsonMessage.Kind.DELETE), upsert);
      }
    }
    return List.of(upsert);
  }

  /** A database may leave the old values out, or give nulls for them, and then nothing is known. */
  private boolean changesKey(byte[] text, Map<String, Span> before, Map<String, Span> after) {
    List<String> fields = List.copyOf(after.keySet());
    if (!fields.equals(lastFields)) {
      keyInputs = keyInputsOf.apply(fields);
      lastFields = fields;
    }
    boolean differs = false;
    for (String field : keyInputs) {
      Span was = before.get(field);
      Span is = after.get(field);
      if (was == null || is == null || text[was.from] == 'n') {
        return false;
      }
      differs |= !Arrays.equals(text, was.from, was.to, text, is.from, is.to);
    }
    return differs;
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
