package dev.loadline.connectors.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The first pass, which finds every field that any record has. */
final class Survey implements Layout.Visitor {

  private final Map<String, String> askedByKey = new LinkedHashMap<>();
  private final Place root = new Place(-1, "");
  private final List<Place> places = new ArrayList<>();
  private @Nullable Place firstArrayOfObjects;

  Survey(Set<String> asked) {
    asked.forEach(name -> askedByKey.putIfAbsent(Fields.key(name), name));
  }

  /** The path of an array of objects, if the topic asks for nothing that the file has. */
  Optional<String> wrappedRecords() {
    boolean useless =
        !askedByKey.isEmpty()
            && places.stream().noneMatch(place -> askedByKey.containsKey(place.key));
    return Optional.ofNullable(useless ? firstArrayOfObjects : null).map(place -> place.path);
  }

  Fields fields() {
    Map<String, String> names = new LinkedHashMap<>();
    for (Place place : places) {
      String asked = askedByKey.get(place.key);
      if (asked != null || place.isLeaf()) {
        names.putIfAbsent(place.key, asked != null && asked.contains("[") ? asked : place.path);
      }
      if (place.hadNull || place.hadArray) {
        askedBelow(place).forEach(names::putIfAbsent);
      }
    }
    return new Fields(root, places, names, askedByKey.keySet());
  }

  @Override
  public void object(JsonParser parser, long line) throws IOException {
    members(parser, root);
  }

  @Override
  public void reject(long line, String reason) {}

  private void members(JsonParser parser, Place object) throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      Place member = object.members.get(name);
      if (member == null) {
        member = add(object == root ? name : object.path + "." + name);
        object.members.put(name, member);
      }
      parser.nextToken();
      value(parser, member);
    }
  }

  private void value(JsonParser parser, Place place) throws IOException {
    switch (parser.currentToken()) {
      case START_OBJECT -> members(parser, place);
      case START_ARRAY -> elements(parser, place);
      case VALUE_NULL -> place.hadNull = true;
      default -> place.hadScalar = true;
    }
  }

  private void elements(JsonParser parser, Place array) throws IOException {
    if (!array.hadArray) {
      array.hadArray = true;
      addAskedElements(array);
    }
    for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
      if (firstArrayOfObjects == null && parser.isExpectedStartObjectToken()) {
        firstArrayOfObjects = array;
      }
      Place element = array.elements.isEmpty() ? null : array.elements.get(index);
      if (element == null) {
        parser.skipChildren();
      } else {
        value(parser, element);
      }
    }
  }

  private void addAskedElements(Place array) throws IOException {
    for (String key : askedBelow(array).keySet()) {
      String step = key.substring(array.key.length() + 1).replaceFirst("(?s)\\..*", "");
      if (step.matches("0|[1-9][0-9]{0,8}") && !array.elements.containsKey(Integer.valueOf(step))) {
        array.elements.put(Integer.valueOf(step), add(array.path + "." + step));
      }
    }
  }

  private Map<String, String> askedBelow(Place place) {
    Map<String, String> below = new LinkedHashMap<>(askedByKey);
    below.keySet().removeIf(key -> !key.startsWith(place.key + "."));
    return below;
  }

  private Place add(String path) throws IOException {
    if (path.length() > Limits.NAME_CHARS) {
      throw Limits.longName();
    }
    if (places.size() == Limits.FIELDS) {
      throw Limits.manyFields();
    }
    Place place = new Place(places.size(), path);
    places.add(place);
    return place;
  }
}
