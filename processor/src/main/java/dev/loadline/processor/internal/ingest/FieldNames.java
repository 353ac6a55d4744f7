package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.store.Table;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * A header's fields under one channel's renames. Names ignore letter case and outer spaces. A
 * renamed field takes the place of one that already has the new name. A name that no field has goes
 * to the one field that differs from it only in spacing, as {@code trade_id} does from {@code
 * TradeId}.
 */
final class FieldNames {

  private final Map<String, Integer> fieldsByName = new LinkedHashMap<>();
  private final List<String> notes = new ArrayList<>();

  FieldNames(List<String> fields, Channel channel, Table table, SourceName source) {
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
    matchDespiteSpacing(fields, channel, table, source);
  }

  /** For each name that the channel takes, squeezed, the names that it may stand for. */
  static Map<String, Set<String>> targets(Channel channel, Table table) {
    Map<String, Set<String>> targets = new HashMap<>();
    BiConsumer<String, String> add =
        (name, target) ->
            targets.computeIfAbsent(Names.squeeze(name), key -> new HashSet<>()).add(target);
    channel.reads().forEach(name -> add.accept(name, name));
    table.columnNames().forEach(name -> add.accept(name, name));
    channel.renames().forEach(add);
    return targets;
  }

  private void matchDespiteSpacing(
      List<String> fields, Channel channel, Table table, SourceName source) {
    Set<String> exact = new HashSet<>();
    Stream.of(table.columnNames(), channel.renames().keySet())
        .forEach(names -> names.forEach(name -> exact.add(Names.fold(name))));
    Map<String, Set<String>> targets = targets(channel, table);
    Map<String, Integer> matched = new HashMap<>();
    for (int field = 0; field < fields.size(); field++) {
      String name = fields.get(field);
      if (name.isBlank() || exact.contains(Names.fold(name))) {
        continue;
      }
      List<String> open =
          targets.getOrDefault(Names.squeeze(name), Set.of()).stream()
              .filter(target -> fieldOf(target).isEmpty())
              .sorted()
              .toList();
      if (open.stream().map(Names::fold).distinct().count() == 1) {
        Integer twin = matched.put(Names.fold(open.getFirst()), field);
        if (twin != null) {
          throw repeated(source, fields.get(twin), name);
        }
        notes.add("Read the column %s as %s.".formatted(Names.quote(name), open.getFirst()));
      }
    }
    fieldsByName.putAll(matched);
  }

  /** What was assumed. */
  List<String> notes() {
    return notes;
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
