package dev.loadline.connectors.internal.json;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the fields of the records that it is shown. It is for one thread. */
final class FieldSurvey {

  private static final byte[] NO_NAME = {};

  private final Map<String, String> askedByKey = new LinkedHashMap<>();
  private final JsonPathNode root = new JsonPathNode(0, "", NO_NAME);
  private final List<JsonPathNode> places = new ArrayList<>(List.of(root));
  private @Nullable JsonPathNode firstArrayOfObjects;
  private @Nullable JsonFields fields;
  private List<String> added = List.of();

  FieldSurvey(Set<String> asked) {
    asked.forEach(name -> askedByKey.putIfAbsent(JsonFields.key(name), name));
  }

  /** Whether the topic asks for fields, and the records have none of them. */
  boolean lacksAllAsked() {
    return !askedByKey.isEmpty()
        && places.stream().noneMatch(place -> askedByKey.containsKey(place.key));
  }

  /** The path of an array of objects, if the topic asks for nothing that the records have. */
  Optional<String> wrappedRecords() {
    return Optional.ofNullable(lacksAllAsked() ? firstArrayOfObjects : null).map(own -> own.path);
  }

  JsonFields fields() {
    if (fields == null) {
      Map<String, String> names = new LinkedHashMap<>();
      for (JsonPathNode place : places.subList(1, places.size())) {
        String asked = askedByKey.get(place.key);
        if (asked != null || place.isLeaf()) {
          names.putIfAbsent(place.key, asked != null && asked.contains("[") ? asked : place.path);
        }
        if (place.had(JsonPathNode.NULL | JsonPathNode.ARRAY)) {
          askedBelow(place).forEach(names::putIfAbsent);
        }
      }
      added.forEach(name -> names.putIfAbsent(JsonFields.key(name), name));
      fields = new JsonFields(places, names, askedByKey.keySet());
    }
    return fields;
  }

  /** Puts these at the end of the header, though no record has them. */
  void addToHeader(List<String> names) {
    added = names;
    fields = null;
  }

  /** Takes in the object at whose brace the scanner is, which is known to be JSON. */
  void learn(JsonScanner scanner) {
    members(scanner, root);
  }

  private void members(JsonScanner scanner, JsonPathNode object) {
    for (boolean more = scanner.enter(0, '}'); more; more = scanner.hasMore('}')) {
      scanner.peek();
      int from = scanner.at;
      String name = scanner.name();
      JsonPathNode member = object.members.get(name);
      if (member == null) {
        byte[] spelling = Arrays.copyOfRange(scanner.bytes, from, scanner.at);
        member = add(object == root ? name : object.path + "." + name, spelling);
        object.members.put(name, member);
      }
      scanner.expect(':');
      value(scanner, member);
    }
  }

  private void value(JsonScanner scanner, JsonPathNode place) {
    byte first = scanner.peek();
    switch (first) {
      case '{' -> members(scanner, place);
      case '[' -> elements(scanner, place);
      default -> {
        note(place, first == 'n' ? JsonPathNode.NULL : JsonPathNode.SCALAR);
        scanner.skipValue(1);
      }
    }
  }

  private void elements(JsonScanner scanner, JsonPathNode array) {
    if (!array.had(JsonPathNode.ARRAY)) {
      note(array, JsonPathNode.ARRAY);
      addAskedElements(array);
    }
    int index = 0;
    for (boolean more = scanner.enter(0, ']'); more; more = scanner.hasMore(']')) {
      if (scanner.peek() == '{') {
        note(array, JsonPathNode.OBJECT_IN_ARRAY);
        firstArrayOfObjects = firstArrayOfObjects == null ? array : firstArrayOfObjects;
      }
      JsonPathNode element = array.elements.isEmpty() ? null : array.elements.get(index++);
      if (element == null) {
        scanner.skipValue(1);
      } else {
        value(scanner, element);
      }
    }
  }

  private void note(JsonPathNode place, int kind) {
    if (!place.had(kind)) {
      place.held |= kind;
      fields = null;
    }
  }

  private void addAskedElements(JsonPathNode array) {
    for (String key : askedBelow(array).keySet()) {
      String step = key.substring(array.key.length() + 1).replaceFirst("(?s)\\..*", "");
      if (step.matches("0|[1-9][0-9]{0,8}") && !array.elements.containsKey(Integer.valueOf(step))) {
        array.elements.put(Integer.valueOf(step), add(array.path + "." + step, NO_NAME));
      }
    }
  }

  private Map<String, String> askedBelow(JsonPathNode place) {
    Map<String, String> below = new LinkedHashMap<>(askedByKey);
    below.keySet().removeIf(key -> !key.startsWith(place.key + "."));
    return below;
  }

  private JsonPathNode add(String path, byte[] spelling) {
    if (path.length() > JsonLimits.NAME_CHARS) {
      throw JsonLimits.longName();
    }
    if (places.size() > JsonLimits.FIELDS) {
      throw JsonLimits.manyFields();
    }
    JsonPathNode place = new JsonPathNode(places.size(), path, spelling);
    places.add(place);
    fields = null;
    return place;
  }
}
