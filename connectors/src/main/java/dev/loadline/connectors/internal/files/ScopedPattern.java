package dev.loadline.connectors.internal.files;

import dev.loadline.connectors.internal.files.PatternPart.Literal;
import dev.loadline.connectors.internal.files.PatternPart.Slot;
import dev.loadline.connectors.internal.files.PatternPart.Wildcard;
import dev.loadline.processor.command.Scope;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A path pattern with a scope's values filled in, as regular expressions over the names below its
 * fixed prefix. It touches no file. For one thread at a time.
 */
final class ScopedPattern {

  private final PathPattern pattern;
  private final Function<String, ColumnType> types;
  private final Scope scope;

  /** All that a slot can hold, where the scope leaves it only a few texts. */
  private final Map<Slot, List<String>> spellings = new HashMap<>();

  private final Map<Span, Pattern> expressions = new HashMap<>();

  /** The names from one level up to another, with each open part as long or as short as can be. */
  private record Span(int from, int to, boolean longest) {}

  ScopedPattern(PathPattern pattern, Function<String, ColumnType> types, Scope scope) {
    this.pattern = pattern;
    this.types = types;
    this.scope = scope;
    for (Slot slot : pattern.slots(pattern.names().size())) {
      Placeholder placeholder = placeholder(slot.name());
      ColumnType type = types.apply(slot.name());
      placeholder.checkType(type);
      if (scope.selections().get(slot.name()) instanceof Scope.AnyOf(List<Object> values)) {
        List<String> texts =
            values.stream().flatMap(v -> placeholder.spelling(slot, type, v).stream()).toList();
        if (texts.size() == values.size()) {
          spellings.put(slot, texts.stream().distinct().toList());
        }
      }
    }
  }

  PathPattern pattern() {
    return pattern;
  }

  Scope scope() {
    return scope;
  }

  ColumnType typeOf(String placeholder) {
    return types.apply(placeholder);
  }

  ScopedPattern with(Scope other) {
    return new ScopedPattern(pattern, types, other);
  }

  Placeholder placeholder(String name) {
    return Objects.requireNonNull(pattern.placeholders().get(name));
  }

  /** The one name that the level can have, if the scope settles it. */
  Optional<String> exactName(int level) {
    List<PatternPart> parts = pattern.names().get(level);
    return parts.stream().allMatch(part -> texts(part).size() == 1)
        ? Optional.of(parts.stream().map(this::shown).collect(Collectors.joining()))
        : Optional.empty();
  }

  /** What all names of the level start with. */
  String fixedStart(int level) {
    return pattern.names().get(level).stream()
        .takeWhile(part -> texts(part).size() == 1)
        .map(this::shown)
        .collect(Collectors.joining());
  }

  /** Whether the level takes the name. Wildcards and open slots take no temporary name. */
  boolean takes(int level, String name) {
    List<PatternPart> parts = pattern.names().get(level);
    boolean open = parts.stream().anyMatch(part -> texts(part).isEmpty());
    String start = parts.getFirst() instanceof Literal(String text) ? text : "";
    String end = parts.getLast() instanceof Literal(String text) ? text : "";
    return matcher(new Span(level, level + 1, true), name).matches()
        && !(open && TemporaryNames.hides(name, start, end));
  }

  /**
   * The ways in which the path fits the pattern's first names: none, one, or two of the several
   * that there are. Each has the slots' texts of the placeholders that lie wholly in those names.
   */
  List<Map<String, List<String>>> splits(String path, int depth) {
    List<Map<String, List<String>>> splits = new ArrayList<>();
    List<Slot> slots = pattern.slots(depth);
    for (boolean longest : List.of(true, false)) {
      Matcher matcher = matcher(new Span(0, depth, longest), path);
      if (matcher.matches()) {
        Map<String, List<String>> texts = new LinkedHashMap<>();
        for (int i = 0; i < slots.size(); i++) {
          texts
              .computeIfAbsent(slots.get(i).name(), name -> new ArrayList<>())
              .add(matcher.group(i + 1));
        }
        texts.entrySet().removeIf(e -> e.getValue().size() < placeholder(e.getKey()).slotCount());
        splits.add(texts);
      }
    }
    return splits.stream().distinct().toList();
  }

  /** The pattern as filled in, for messages. */
  @Override
  public String toString() {
    String names =
        pattern.names().stream()
            .map(parts -> parts.stream().map(this::shown).collect(Collectors.joining()))
            .collect(Collectors.joining("/"));
    Scope unfilled = Scope.EMPTY;
    for (Slot slot : pattern.slots(pattern.names().size())) {
      Scope.Selection selection = scope.selections().get(slot.name());
      if (selection != null && texts(slot).size() != 1) {
        unfilled = unfilled.with(slot.name(), selection);
      }
    }
    return Names.quote(pattern.prefix() + names)
        + (unfilled.keys().isEmpty() ? "" : " for " + unfilled);
  }

  private Matcher matcher(Span span, String path) {
    return expressions.computeIfAbsent(span, this::compile).matcher(path);
  }

  /** Each slot is one group. A placeholder without a layout has the same text in all its slots. */
  private Pattern compile(Span span) {
    StringBuilder regex = new StringBuilder();
    List<String> groups = new ArrayList<>();
    for (int level = span.from(); level < span.to(); level++) {
      for (PatternPart part : pattern.names().get(level)) {
        if (part instanceof Slot slot) {
          int first = placeholder(slot.name()).hasLayout() ? -1 : groups.indexOf(slot.name());
          regex.append('(').append(first < 0 ? regex(slot, span) : "\\" + (first + 1)).append(')');
          groups.add(slot.name());
        } else {
          regex.append(regex(part, span));
        }
      }
      regex.append(level + 1 < span.to() && !pattern.isAnyFolders(level) ? "/" : "");
    }
    return Pattern.compile(regex.toString());
  }

  private String regex(PatternPart part, Span span) {
    String lazy = span.longest() ? "" : "?";
    if (!texts(part).isEmpty()) {
      Comparator<String> byLength = Comparator.comparingInt(String::length);
      return texts(part).stream()
          .sorted(span.longest() ? byLength.reversed() : byLength)
          .map(Pattern::quote)
          .collect(Collectors.joining("|"));
    }
    if (part instanceof Slot slot) {
      return placeholder(slot.name()).shape(slot, typeOf(slot.name())).orElse("[^/]+" + lazy);
    }
    return switch ((Wildcard) part) {
      case ONE_CHARACTER -> "[^/]";
      case ANY_CHARACTERS -> "[^/]*" + lazy;
      case ANY_FOLDERS -> "(?:[^/]+/)*" + lazy;
    };
  }

  /** The texts that the part can be; empty if it is open. */
  private List<String> texts(PatternPart part) {
    return switch (part) {
      case Literal(String text) -> List.of(text);
      case Slot slot -> spellings.getOrDefault(slot, List.of());
      case Wildcard wildcard -> List.of();
    };
  }

  private String shown(PatternPart part) {
    if (texts(part).size() == 1) {
      return texts(part).getFirst();
    }
    return part instanceof Wildcard wildcard ? wildcard.sign : part.toString();
  }
}
