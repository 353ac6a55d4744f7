package dev.loadline.store.internal.value;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Users' names and text: matching them, and showing them safely in a message. */
public final class Names {

  private static final int LONGEST_QUOTE = 200;
  private static final int MOST_LISTED = 20;

  private Names() {}

  /** The form in which names are equal despite letter case, outer spaces and composed accents. */
  public static String fold(String name) {
    return Normalizer.normalize(name.strip(), Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
  }

  /** As {@link #fold}, and also despite inner spaces, underscores, hyphens, dots and slashes. */
  public static String squeeze(String name) {
    StringBuilder kept = new StringBuilder(name.length());
    fold(name).codePoints().filter(c -> !isSpacing(c)).forEach(kept::appendCodePoint);
    return kept.toString();
  }

  private static boolean isSpacing(int c) {
    return c < 0x80
        ? c == ' ' || c == '_' || c == '-' || c == '.' || c == '/' || (c >= '\t' && c <= '\r')
        : Character.isSpaceChar(c) || Character.getType(c) == Character.FORMAT;
  }

  /** Whether the text can name something: not empty, no outer spaces, no control characters. */
  public static boolean isPlain(String name) {
    return !name.isEmpty() && name.strip().equals(name) && printable(name).equals(name);
  }

  /** The text in double quotes, {@link #printable} and {@link #shortened}. */
  public static String quote(String text) {
    return '"' + printable(shortened(text)) + '"';
  }

  /** The text's start, if it is too long for a message. */
  public static String shortened(String text) {
    if (text.length() <= LONGEST_QUOTE) {
      return text;
    }
    boolean splitsPair = Character.isHighSurrogate(text.charAt(LONGEST_QUOTE - 1));
    return text.substring(0, splitsPair ? LONGEST_QUOTE - 1 : LONGEST_QUOTE) + "...";
  }

  /** The text with control characters escaped, so that it cannot steer a log or a terminal. */
  public static String printable(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    text.codePoints().forEach(codePoint -> safe.append(printable(codePoint)));
    return safe.toString();
  }

  private static String printable(int codePoint) {
    return switch (codePoint) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default ->
          Character.isISOControl(codePoint) || Character.getType(codePoint) == Character.SURROGATE
              ? "\\u%04x".formatted(codePoint)
              : Character.toString(codePoint);
    };
  }

  /** A sentence, with a leading space, that names the nearest known name or lists them all. */
  public static String hint(String unknown, Collection<String> known) {
    if (known.isEmpty()) {
      return "";
    }
    return nearest(unknown, known)
        .map(name -> " Did you mean " + quote(name) + "?")
        .orElseGet(() -> " Known: " + list(known) + ".");
  }

  /** The names with commas between them, cut short if they are many. */
  public static String list(Collection<String> names) {
    return names.stream()
            .limit(MOST_LISTED)
            .map(name -> printable(shortened(name)))
            .collect(Collectors.joining(", "))
        + (names.size() > MOST_LISTED ? " and " + (names.size() - MOST_LISTED) + " more" : "");
  }

  private static Optional<String> nearest(String unknown, Collection<String> known) {
    String typed = fold(shortened(unknown));
    var distance = new DamerauLevenshteinDistance(Math.max(1, Math.min(3, typed.length() / 3)));
    return known.stream()
        .filter(name -> distance.apply(typed, fold(name)) >= 0)
        .min(Comparator.comparingInt(name -> distance.apply(typed, fold(name))));
  }
}
