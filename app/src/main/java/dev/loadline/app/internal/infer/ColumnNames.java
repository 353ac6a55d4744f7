package dev.loadline.app.internal.infer;

import dev.loadline.store.internal.value.Names;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What a column's name suggests, and names that are safe and not yet taken. */
final class ColumnNames {

  private static final Pattern BETWEEN_WORDS =
      Pattern.compile("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})");
  private static final Set<String> ID_WORDS =
      Set.of(
          "id",
          "key",
          "pk",
          "uuid",
          "guid",
          "code",
          "cod",
          "codice",
          "codigo",
          "ref",
          "reference",
          "no",
          "nr",
          "sku",
          "isin",
          "cusip",
          "isbn",
          "ean",
          "iban",
          "symbol",
          "ticker",
          "account",
          "phone",
          "seq");
  private static final Set<String> POSITION_WORDS =
      Set.of(
          "year", "quarter", "month", "week", "day", "date", "hour", "line", "row", "version",
          "number", "index");

  private ColumnNames() {}

  static boolean isLikeId(String name) {
    return hasWordOf(ID_WORDS, name);
  }

  /** Whether whole numbers of this name tell rows apart, rather than measure something. */
  static boolean isLikePosition(String name) {
    return hasWordOf(POSITION_WORDS, name);
  }

  /** The name without what a column's name cannot have. */
  static String plain(String field) {
    String name = field.replaceAll("[\\p{Cc}\\p{Cs}]+", " ").strip();
    return name.isEmpty() ? "column" : name;
  }

  /** The name, with a number if that is needed to set it apart. It joins the folded names. */
  static String claim(String name, Set<String> taken) {
    String free = name;
    for (int number = 2; !taken.add(Names.fold(free)); number++) {
      free = name + "_" + number;
    }
    return free;
  }

  private static boolean hasWordOf(Set<String> words, String name) {
    return Arrays.stream(BETWEEN_WORDS.split(name, -1))
        .anyMatch(word -> words.contains(word.toLowerCase(Locale.ROOT)));
  }
}
