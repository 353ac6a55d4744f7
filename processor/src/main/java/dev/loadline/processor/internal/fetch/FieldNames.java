package dev.loadline.processor.internal.fetch;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.store.internal.value.Names;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * A header's fields under one channel's renames. Names ignore letter case and outer spaces. A
 * renamed field takes the place of one that already has the new name.
 */
final class FieldNames {

  private final Map<String, Integer> fieldsByName = new LinkedHashMap<>();

  FieldNames(List<String> fields, Channel channel, SourceName source) {
    Map<String, String> renames = new HashMap<>();
    channel.renames().forEach((from, to) -> renames.put(Names.fold(from), Names.fold(to)));
    Map<String, Integer> seen = new HashMap<>();
    Map<String, Integer> renamed = new HashMap<>();
    for (int field = 0; field < fields.size(); field++) {
      String name = Names.fold(fields.get(field));
      if (name.isEmpty()) {
        continue;
      }
      String target = renames.get(name);
      Integer twin = seen.putIfAbsent(name, field);
      if (twin == null && target != null) {
        twin = renamed.putIfAbsent(target, field);
      }
      if (twin != null) {
        throw repeated(source, fields.get(twin), fields.get(field));
      }
      if (target == null) {
        fieldsByName.put(name, field);
      }
    }
    fieldsByName.putAll(renamed);
  }

  OptionalInt fieldOf(String name) {
    Integer field = fieldsByName.get(Names.fold(name));
    return field == null ? OptionalInt.empty() : OptionalInt.of(field);
  }

  /** Each field's number, by its folded name. */
  Map<String, Integer> all() {
    return fieldsByName;
  }

  private static LoadException repeated(SourceName source, String first, String second) {
    String message =
        "The columns %s and %s stand for the same one. Nothing was loaded. Remove or rename one of them."
            .formatted(Names.quote(first), Names.quote(second));
    return new LoadException(
        source.locate(
            LoadError.of(ErrorCode.BAD_HEADER, message).inCell(Names.shortened(second), null)));
  }
}
