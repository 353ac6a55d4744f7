package dev.loadline.connectors.internal.json;

import dev.loadline.processor.source.FieldUse;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A field that the topic takes, and one that it does not, whose names differ only in spacing.
 *
 * @param problem what is wrong with a record that has only the other
 */
record Misspelling(int field, int other, String problem) {

  static List<Misspelling> among(Fields fields, FieldUse[] uses) {
    Map<String, List<Integer>> taken = new HashMap<>();
    List<Integer> others = new ArrayList<>();
    for (int field = 0; field < uses.length; field++) {
      FieldUse use = uses[field];
      if (use.read() && (fields.isAsked(field) || use.required() || use.type().isPresent())) {
        taken
            .computeIfAbsent(Names.squeeze(fields.names().get(field)), name -> new ArrayList<>())
            .add(field);
      } else {
        others.add(field);
      }
    }
    List<Misspelling> found = new ArrayList<>();
    for (int other : others) {
      String name = fields.names().get(other);
      for (int field : taken.getOrDefault(Names.squeeze(name), List.of())) {
        String problem =
            "is spelt %s here, and %s in other records. Use one spelling in the whole file."
                .formatted(Names.quote(name), Names.quote(fields.names().get(field)));
        found.add(new Misspelling(field, other, problem));
      }
    }
    return found;
  }
}
