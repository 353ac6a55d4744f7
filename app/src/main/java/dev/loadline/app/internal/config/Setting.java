package dev.loadline.app.internal.config;

import dev.loadline.app.internal.config.YamlValue.Placed;
import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.store.internal.value.Names;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One value of the file, under its key. A getter throws a {@link Mistake} for a value of another
 * shape; {@link #attempt} reports that and lets the rest of the file be read.
 */
final class Setting {

  private static final Pattern WHOLE = Pattern.compile("-?[0-9]{1,18}");
  private static final Pattern DURATION = Pattern.compile("([0-9]{1,12}) ?(ms|s|m|h|d)");
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private final String key;
  private final Placed placed;
  private final Variables variables;
  private final Problems problems;

  private Setting(String key, Placed placed, Variables variables, Problems problems) {
    this.key = key;
    this.placed = placed;
    this.variables = variables;
    this.problems = problems;
  }

  /** The whole of a file. */
  static Setting root(String yaml, Map<String, String> environment, Problems problems) {
    Placed document = YamlTree.read(yaml, problems);
    return new Setting("The dataset file", document, new Variables(environment), problems);
  }

  String key() {
    return key;
  }

  int line() {
    return placed.line();
  }

  /**
   * Runs the reader, and tells whether it found nothing wrong. A builder's refusal is reported at
   * this setting's line.
   */
  boolean attempt(Consumer<Setting> reader) {
    int before = problems.count();
    try {
      reader.accept(this);
    } catch (Mistake mistake) {
      problems.report(mistake);
    } catch (IllegalArgumentException | DatasetException refusal) {
      report(String.valueOf(refusal.getMessage()));
    }
    return problems.count() == before;
  }

  /** What the reader makes of this setting; empty if it gave up, which is then reported. */
  <T> Optional<T> read(Function<Setting, T> reader) {
    List<T> result = new ArrayList<>();
    attempt(setting -> result.add(reader.apply(setting)));
    return result.stream().findFirst();
  }

  void report(String message) {
    problems.report(line(), message);
  }

  Mistake mistake(String message) {
    return new Mistake(line(), message);
  }

  boolean isText() {
    return placed.value() instanceof YamlValue.Scalar;
  }

  /** The text as it stands in the file, with no variable filled. */
  String typed() {
    if (placed.value() instanceof YamlValue.Scalar(String text)) {
      return text;
    }
    throw wrongShape("one value");
  }

  String text() {
    return as(Function.identity());
  }

  /** The parsed text. The parser's {@link IllegalArgumentException} is a mistake at this line. */
  <T> T as(Function<String, T> parser) {
    try {
      return parser.apply(variables.fill(typed()));
    } catch (IllegalArgumentException e) {
      throw mistake(String.valueOf(e.getMessage()));
    }
  }

  long whole(long least, long most) {
    String text = text();
    if (WHOLE.matcher(text).matches()) {
      long number = Long.parseLong(text);
      if (number >= least && number <= most) {
        return number;
      }
    }
    throw wrongText(
        most == Long.MAX_VALUE
            ? "a whole number, " + least + " or more"
            : "a whole number from " + least + " to " + most);
  }

  int whole() {
    if (!WHOLE.matcher(text()).matches()) {
      throw wrongText("a whole number");
    }
    return (int) whole(Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  boolean flag() {
    return oneOf("true", "false").equals("true");
  }

  /** The choice that the text names, ignoring letter case. Choices are given in lower case. */
  String oneOf(String... choices) {
    String text = text().toLowerCase(Locale.ROOT);
    if (!List.of(choices).contains(text)) {
      throw wrongText(alternatives(List.of(choices)));
    }
    return text;
  }

  char character() {
    String text = text().replace("\\t", "\t");
    if (text.length() != 1) {
      throw wrongText("one character");
    }
    return text.charAt(0);
  }

  Duration duration() {
    Matcher matcher = DURATION.matcher(text());
    if (!matcher.matches()) {
      throw wrongText("a length of time, such as 500ms, 5s, 2m, 2h or 30d");
    }
    long amount = Long.parseLong(matcher.group(1));
    Duration duration =
        switch (matcher.group(2)) {
          case "ms" -> Duration.ofMillis(amount);
          case "s" -> Duration.ofSeconds(amount);
          case "m" -> Duration.ofMinutes(amount);
          case "h" -> Duration.ofHours(amount);
          default -> Duration.ofDays(amount);
        };
    if (duration.compareTo(LONGEST) > 0) {
      throw wrongText("at most " + LONGEST.toDays() + "d");
    }
    return duration;
  }

  ZoneId zone() {
    try {
      return ZoneId.of(text());
    } catch (DateTimeException unknown) {
      throw wrongText("a time zone, such as Europe/Rome, UTC or +01:00");
    }
  }

  /** A list's items, which keep this key. One value counts as a list of one. */
  List<Setting> items() {
    return switch (placed.value()) {
      case YamlValue.Sequence(List<Placed> items) ->
          items.stream().map(item -> inner(key, item)).toList();
      case YamlValue.Scalar ignored -> List.of(this);
      default -> throw wrongShape("a list");
    };
  }

  List<String> texts() {
    return items().stream().map(Setting::text).toList();
  }

  String[] names() {
    return texts().toArray(String[]::new);
  }

  /** The values under keys of the user's choosing. A key with nothing after it has none. */
  List<Setting> entries() {
    List<Setting> settings = new ArrayList<>();
    switch (placed.value()) {
      case YamlValue.Mapping(Map<String, Placed> entries) ->
          entries.forEach((name, entry) -> settings.add(inner(name, entry)));
      case YamlValue.Nothing ignored -> {}
      default -> throw wrongShape("keys with values");
    }
    return settings;
  }

  /** The values under fixed keys. Any other key is reported. */
  Section section(String... keys) {
    return new Section(this, List.of(keys));
  }

  /** The value under a key, if this setting has keys and that is one of them. */
  Optional<Setting> find(String name) {
    return placed.value() instanceof YamlValue.Mapping(Map<String, Placed> entries)
        ? Optional.ofNullable(entries.get(name)).map(entry -> inner(name, entry))
        : Optional.empty();
  }

  Mistake wrongText(String expected) {
    return mistake("%s must be %s, but is %s.".formatted(key, expected, Names.quote(text())));
  }

  /** Two or more words as {@code a, b or c}. */
  static String alternatives(List<String> words) {
    return String.join(", ", words.subList(0, words.size() - 1)) + " or " + words.getLast();
  }

  private Mistake wrongShape(String expected) {
    String found =
        switch (placed.value()) {
          case YamlValue.Nothing ignored -> "is empty";
          case YamlValue.Scalar ignored -> "is one value";
          case YamlValue.Sequence ignored -> "is a list";
          case YamlValue.Mapping ignored -> "has keys of its own";
        };
    return mistake("%s must hold %s, but %s.".formatted(key, expected, found));
  }

  private Setting inner(String name, Placed value) {
    return new Setting(name, value, variables, problems);
  }
}
