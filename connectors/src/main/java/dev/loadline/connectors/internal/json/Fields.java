package dev.loadline.connectors.internal.json;

import dev.loadline.store.internal.value.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A file's header, and the field that each place of its records fills. */
final class Fields {

  static final int NONE = -1;

  private static final Pattern INDEX = Pattern.compile("\\[([0-9]+)]");

  private final Place root;
  private final int placeCount;
  private final List<String> keys;
  private final List<String> names;
  private final Set<String> askedKeys;
  private final Map<Place, int[]> below = new HashMap<>();

  Fields(Place root, List<Place> places, Map<String, String> namesByKey, Set<String> askedKeys) {
    this.root = root;
    this.askedKeys = askedKeys;
    placeCount = places.size();
    keys = List.copyOf(namesByKey.keySet());
    names = List.copyOf(namesByKey.values());
    Map<String, Integer> numbers = new HashMap<>();
    keys.forEach(key -> numbers.put(key, numbers.size()));
    places.forEach(place -> place.field = numbers.getOrDefault(place.key, NONE));
  }

  /** The form in which paths are equal. {@code Legs[0].id} is {@code legs.0.id}. */
  static String key(String path) {
    return INDEX.matcher(Names.fold(path)).replaceAll(".$1");
  }

  Place root() {
    return root;
  }

  int placeCount() {
    return placeCount;
  }

  List<String> names() {
    return names;
  }

  /** Whether the topic mentions the field by this very name. */
  boolean isAsked(int field) {
    return askedKeys.contains(keys.get(field));
  }

  /** The fields whose paths lead through the place. */
  int[] below(Place place) {
    return below.computeIfAbsent(
        place,
        unknown ->
            IntStream.range(0, keys.size())
                .filter(field -> keys.get(field).startsWith(place.key + "."))
                .toArray());
  }
}
