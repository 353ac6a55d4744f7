package dev.loadline.connectors.internal.files;

import dev.loadline.connectors.internal.files.PatternPart.Literal;
import dev.loadline.connectors.internal.files.PatternPart.Slot;
import dev.loadline.connectors.internal.files.PatternPart.Wildcard;
import dev.loadline.processor.internal.storage.ObjectPath;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A path with placeholders and wildcards, such as {@code data/{Day:yyyy}/{Day:MMdd}/*.csv}: a fixed
 * prefix of folders, then one list of parts for each name below it.
 */
public final class PathPattern {

  private static final Pattern TOKEN =
      Pattern.compile("\\{([^{}:]*)(?::([^{}]*))?}|\\*+|[?/]|[^{}*?/]+");
  private static final List<PatternPart> ANY_FOLDERS = List.of(Wildcard.ANY_FOLDERS);

  private final String text;
  private final String prefix;
  private final List<List<PatternPart>> names;
  private final Map<String, Placeholder> placeholders = new LinkedHashMap<>();

  private PathPattern(String text) {
    this.text = text;
    String scheme = ObjectPath.isUrl(text) ? ObjectPath.SCHEME : "";
    if (scheme.isEmpty() && hasScheme(text)) {
      throw new IllegalArgumentException(
          "Files are read from local folders, or from s3://bucket/.");
    }
    List<List<PatternPart>> all = split(text.substring(scheme.length()));
    if (!scheme.isEmpty() && all.size() == 1) {
      throw new IllegalArgumentException(
          "After the bucket, give a file's name, or one like *.csv.");
    }
    StringBuilder fixed = new StringBuilder(text.startsWith("/") ? "/" : scheme);
    while (all.size() > 1
        && all.getFirst().size() == 1
        && all.getFirst().getFirst() instanceof Literal(String folder)) {
      fixed.append(folder).append('/');
      all.removeFirst();
    }
    if (all.getLast().equals(ANY_FOLDERS)) {
      all.add(List.of(Wildcard.ANY_CHARACTERS));
    }
    all.forEach(PathPattern::checkName);
    this.prefix = fixed.toString();
    this.names = List.copyOf(all);
    Map<String, List<Slot>> uses = new LinkedHashMap<>();
    slots(names.size())
        .forEach(slot -> uses.computeIfAbsent(slot.name(), name -> new ArrayList<>()).add(slot));
    uses.forEach(
        (name, slots) -> placeholders.put(name, new Placeholder(name, slots, isHiveValue(name))));
  }

  /** Whether the placeholder is only ever the value of a folder such as {@code city={City}}. */
  private boolean isHiveValue(String placeholder) {
    Slot plain = new Slot(placeholder, "");
    long folders =
        names.subList(0, names.size() - 1).stream()
            .filter(
                name ->
                    name.size() == 2
                        && name.getFirst() instanceof Literal(String key)
                        && key.endsWith("=")
                        && name.getLast().equals(plain))
            .count();
    return folders
        == slots(names.size()).stream().filter(slot -> slot.name().equals(placeholder)).count();
  }

  /** Throws an {@link IllegalArgumentException} that says what is wrong with a bad pattern. */
  public static PathPattern parse(String text) {
    if (ObjectPath.isUrl(text)) {
      ObjectPath.bucketOf(text);
    }
    try {
      return new PathPattern(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The path " + Names.quote(text) + " is not valid. " + e.getMessage(), e);
    }
  }

  /** Whether the text starts as a URL of any kind does. */
  public static boolean hasScheme(String text) {
    return text.matches("(?s)([A-Za-z][A-Za-z0-9+]+://|s3:).*");
  }

  public boolean isUrl() {
    return ObjectPath.isUrl(text);
  }

  /** The fixed folders, each with its slash. */
  String prefix() {
    return prefix;
  }

  List<List<PatternPart>> names() {
    return names;
  }

  Map<String, Placeholder> placeholders() {
    return placeholders;
  }

  /** The placeholders' uses in the first names. */
  List<Slot> slots(int depth) {
    return names.subList(0, depth).stream()
        .flatMap(List::stream)
        .filter(Slot.class::isInstance)
        .map(Slot.class::cast)
        .toList();
  }

  boolean isAnyFolders(int level) {
    return names.get(level).equals(ANY_FOLDERS);
  }

  /** How many folder names come before the first {@code **}, or else before the file's name. */
  int fixedDepth() {
    return names.contains(ANY_FOLDERS) ? names.indexOf(ANY_FOLDERS) : names.size() - 1;
  }

  boolean hasWildcards() {
    return names.stream().flatMap(List::stream).anyMatch(Wildcard.class::isInstance);
  }

  boolean namesOneFile() {
    return placeholders.isEmpty() && !hasWildcards();
  }

  /** Names below the prefix that match, with no folder for {@code **}. */
  String example(Function<String, ColumnType> types) {
    return names.stream()
        .filter(name -> !name.equals(ANY_FOLDERS))
        .map(name -> name.stream().map(part -> example(part, types)).collect(Collectors.joining()))
        .collect(Collectors.joining("/"));
  }

  private String example(PatternPart part, Function<String, ColumnType> types) {
    return switch (part) {
      case Literal(String literal) -> literal;
      case Wildcard any -> "x";
      case Slot slot ->
          Objects.requireNonNull(placeholders.get(slot.name()))
              .example(slot, types.apply(slot.name()));
    };
  }

  @Override
  public String toString() {
    return text;
  }

  private static List<List<PatternPart>> split(String text) {
    if (text.isBlank() || text.endsWith("/")) {
      throw new IllegalArgumentException("End it with a file's name, or with one like *.csv.");
    }
    if (text.contains("\\") || !Names.printable(text).equals(text)) {
      throw new IllegalArgumentException(
          "It has a backslash or a control character. Write / between folders.");
    }
    List<List<PatternPart>> names = new ArrayList<>(List.of(new ArrayList<>()));
    Matcher token = TOKEN.matcher(text);
    for (int at = 0; at < text.length(); at = token.end()) {
      if (!token.region(at, text.length()).lookingAt()) {
        throw new IllegalArgumentException("Its braces do not pair up.");
      }
      switch (token.group()) {
        case "/" -> names.add(new ArrayList<>());
        case "?" -> names.getLast().add(Wildcard.ONE_CHARACTER);
        case "*" -> names.getLast().add(Wildcard.ANY_CHARACTERS);
        case String stars when stars.startsWith("*") -> names.getLast().add(Wildcard.ANY_FOLDERS);
        case String slot when slot.startsWith("{") -> addSlots(token, names);
        case String literal -> names.getLast().add(new Literal(literal));
      }
    }
    names.removeIf(List::isEmpty);
    return names;
  }

  /** A layout with slashes, such as {@code yyyy/MM/dd}, makes a slot for each name. */
  private static void addSlots(Matcher token, List<List<PatternPart>> names) {
    String name = token.group(1);
    String layout = token.group(2);
    if (!Names.isPlain(name) || name.matches(".*[,/*?].*") || "".equals(layout)) {
      throw new IllegalArgumentException(
          Names.quote(token.group()) + " is not a placeholder like {Book} or {Day:yyyyMMdd}.");
    }
    List<String> layouts = layout == null ? List.of("") : List.of(layout.split("/", -1));
    for (int i = 0; i < layouts.size(); i++) {
      if (i > 0) {
        names.add(new ArrayList<>());
      }
      if (layout == null || !layouts.get(i).isEmpty()) {
        names.getLast().add(new Slot(name, layouts.get(i)));
      }
    }
  }

  private static void checkName(List<PatternPart> name) {
    if (name.size() > 1 && name.contains(Wildcard.ANY_FOLDERS)) {
      throw new IllegalArgumentException("** stands alone between slashes, as in data/**/*.csv.");
    }
    if (name.equals(List.of(new Literal(".."))) || name.equals(List.of(new Literal(".")))) {
      throw new IllegalArgumentException("Only its fixed folders, at the start, can be . or ..");
    }
  }
}
