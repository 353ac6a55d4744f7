package dev.loadline.app.internal.infer;

import dev.loadline.store.internal.value.Names;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a column's name suggests, and names that are safe and not yet taken. */
final class ColumnNames {

  private static final Pattern BETWEEN_WORDS =
      Pattern.compile("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})");

  /** What a name says that its values are. */
  enum Meaning {
    /** They tell things apart. */
    ID(
        "id ids key pk uuid guid code cod codice codigo ref reference no nr num number sku isin cusip isbn ean iban symbol ticker account seq"),
    /** They are written with digits, and say where or which, not how much. */
    CODE(
        "zip zipcode postcode postal plz fips phone tel telephone mobile fax ssn version release icd"),
    POSITION("year quarter month week day date time timestamp datetime hour line row period index"),
    /** They may have fractions, though the sample has none. */
    AMOUNT(
        "amount amt price cost value total rate pv notional balance weight revenue fee tax salary score percent pct ratio"),
    COUNT("qty quantity count units volume"),
    FREE_TEXT(
        "note notes comment comments description desc remark remarks message memo text summary details"),
    NAME(
        "name city country state region type category status title email address label group item product shop store customer client user branch book"),
    UNKNOWN("");

    private final String words;

    Meaning(String words) {
      this.words = " " + words + " ";
    }
  }

  private ColumnNames() {}

  /**
   * By its last word, as in "account balance", or else by a first one as in "id cliente" and
   * "number of rooms".
   */
  static Meaning meaningOf(String name) {
    List<String> words = wordsOf(name);
    if (words.size() > 1 && Set.of("num", "number", "no", "nr").contains(words.getFirst())) {
      return Meaning.COUNT;
    }
    Meaning last = words.isEmpty() ? Meaning.UNKNOWN : meaningOfWord(words.getLast());
    return last == Meaning.UNKNOWN
            && words.size() > 1
            && Set.of("id", "cod", "code", "codice", "codigo").contains(words.getFirst())
        ? Meaning.ID
        : last;
  }

  /** Whether it has a word that headers often have. */
  static boolean isUsual(String name) {
    return name.matches("[^@]{1,30}")
        && wordsOf(name).stream().anyMatch(word -> meaningOfWord(word) != Meaning.UNKNOWN);
  }

  private static List<String> wordsOf(String name) {
    return Stream.of(BETWEEN_WORDS.split(name, -1))
        .map(word -> word.toLowerCase(Locale.ROOT))
        .filter(word -> !word.isEmpty())
        .toList();
  }

  private static Meaning meaningOfWord(String word) {
    return Stream.of(Meaning.values())
        .filter(meaning -> meaning.words.contains(" " + word + " "))
        .findFirst()
        .orElse(Meaning.UNKNOWN);
  }

  static boolean identifies(String name) {
    return Set.of(Meaning.ID, Meaning.CODE, Meaning.NAME).contains(meaningOf(name));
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
}
