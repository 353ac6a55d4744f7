package dev.loadline.sql.internal.scalar;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.value.Names;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.jspecify.annotations.Nullable;

/** Searches in text, all of which a time limit can stop half-way. */
final class Patterns {

  private static final int LONGEST_PATTERN = 10_000;
  private static final Pattern REFERENCE = Pattern.compile("\\\\([1-9&])|\\\\\\\\?|[$\\d]");
  private static final Pattern POSIX_CLASS =
      Pattern.compile("\\[:(alpha|digit|alnum|upper|lower|space|blank|punct):]");

  /** The patterns of one call. It remembers the last, since most calls have only one. */
  private static final class Compiler {
    private final int flags;
    private volatile @Nullable Compiled last;

    Compiler(int flags) {
      this.flags = flags;
    }

    Matcher matcher(String regex, Arguments x) {
      Compiled compiled = last;
      if (compiled == null || !compiled.regex().equals(regex)) {
        try {
          compiled = new Compiled(regex, Pattern.compile(withJavaClasses(regex), flags));
        } catch (PatternSyntaxException e) {
          throw new StatementException(
              "%s is not a regular expression: %s."
                  .formatted(Names.quote(regex), Names.printable(e.getDescription())));
        }
        last = compiled;
      }
      return compiled.pattern().matcher(new Watched(x.text(0), x.evaluation()));
    }
  }

  private record Compiled(String regex, Pattern pattern) {}

  /** Text that counts each look at it as a step. */
  private record Watched(String text, Evaluation evaluation) implements CharSequence {
    @Override
    public char charAt(int index) {
      evaluation.step();
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }

  private Patterns() {}

  static Optional<Builtin> of(RexCall call) {
    String name = call.getOperator().getName();
    Compiler patterns =
        new Compiler(
            Pattern.DOTALL
                | (name.equals("ILIKE") ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0));
    return Optional.ofNullable(
        switch (name) {
          case "LIKE", "ILIKE" -> x -> patterns.matcher(likeAsRegex(x), x).matches();
          case "REGEXP_LIKE" -> x -> patterns.matcher(withFlags(x, 2), x).find();
          case "REGEXP_REPLACE" -> x -> replace(patterns.matcher(withFlags(x, 3), x), x);
          case "REGEXP_SUBSTR" -> x -> found(patterns.matcher(pattern(x), x), 0);
          case "REGEXP_EXTRACT" ->
              x ->
                  Objects.requireNonNullElse(
                      found(patterns.matcher(pattern(x), x), x.count() == 2 ? 0 : x.whole(2)), "");
          default -> null;
        });
  }

  static int indexOf(String text, String sought, int from, Evaluation evaluation) {
    for (int at = from; at <= text.length() - sought.length(); at++) {
      evaluation.step();
      if (text.startsWith(sought, at)) {
        return at;
      }
    }
    return -1;
  }

  /** Java would take [[:digit:]] for the letters of that word. */
  private static String withJavaClasses(String regex) {
    return POSIX_CLASS
        .matcher(regex)
        .replaceAll(
            name ->
                "\\\\p{"
                    + Character.toUpperCase(name.group(1).charAt(0))
                    + name.group(1).substring(1)
                    + "}");
  }

  private static String pattern(Arguments x) {
    if (x.text(1).length() > LONGEST_PATTERN) {
      throw new StatementException("A pattern has at most " + LONGEST_PATTERN + " characters.");
    }
    return x.text(1);
  }

  private static String withFlags(Arguments x, int index) {
    String flags = x.count() > index ? x.text(index) : "";
    if (!flags.matches("[gic]*")) {
      throw new StatementException("The flags are g, for all matches, and i, to ignore case.");
    }
    return (flags.lastIndexOf('i') > flags.lastIndexOf('c') ? "(?iu)" : "") + pattern(x);
  }

  private static @Nullable String found(Matcher matcher, long group) {
    if (group < 0 || group > matcher.groupCount()) {
      throw new StatementException("The pattern has no group " + group + ".");
    }
    return matcher.find() ? matcher.group((int) group) : null;
  }

  /** PostgreSQL names a group with a backslash, and the whole match with one and an ampersand. */
  private static String inJavaSyntax(String replacement) {
    return REFERENCE
        .matcher(replacement)
        .replaceAll(
            part ->
                Matcher.quoteReplacement(
                    part.group(1) != null
                        ? "$" + part.group(1).replace('&', '0')
                        : "\\" + part.group().charAt(0)));
  }

  private static String likeAsRegex(Arguments x) {
    if (x.count() > 2 && x.text(2).codePoints().count() != 1) {
      throw new StatementException("ESCAPE takes one character.");
    }
    int escape = x.count() > 2 ? x.text(2).codePointAt(0) : -1;
    StringBuilder regex = new StringBuilder();
    boolean escaped = false;
    for (int next : pattern(x).codePoints().toArray()) {
      if (!escaped && next == escape) {
        escaped = true;
      } else if (!escaped && (next == '%' || next == '_')) {
        regex.append(next == '%' ? ".*" : ".");
      } else {
        regex
            .append(next < 128 && !Character.isLetterOrDigit(next) ? "\\" : "")
            .appendCodePoint(next);
        escaped = false;
      }
    }
    if (escaped) {
      throw new StatementException("A LIKE pattern cannot end in its ESCAPE character.");
    }
    return regex.toString();
  }

  /** With flags it is PostgreSQL's function, and without them Java's. */
  private static String replace(Matcher matcher, Arguments x) {
    String replacement = x.count() == 3 ? x.text(2) : inJavaSyntax(x.text(2));
    boolean all = x.count() == 3 || x.text(3).contains("g");
    long groups = replacement.chars().filter(next -> next == '$').count();
    StringBuilder result = new StringBuilder();
    x.evaluation().makingText(x.text(0).length());
    for (boolean more = true; more && matcher.find(); more = all) {
      x.evaluation().makingText(replacement.length() + groups * longestGroup(matcher));
      try {
        matcher.appendReplacement(result, replacement);
      } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
        throw new StatementException(
            "The replacement %s names a group that the pattern lacks. Write \\$ for a dollar sign."
                .formatted(Names.quote(replacement)));
      }
    }
    return matcher.appendTail(result).toString();
  }

  private static int longestGroup(Matcher matcher) {
    return IntStream.rangeClosed(0, matcher.groupCount())
        .map(group -> matcher.end(group) - matcher.start(group))
        .max()
        .orElseThrow();
  }
}
