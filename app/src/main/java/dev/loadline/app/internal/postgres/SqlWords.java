package dev.loadline.app.internal.postgres;

import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.store.internal.value.Names;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One statement of a client's text, a word at a time, as far as it takes to tell what kind it is.
 */
final class SqlWords {

  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_$.]*+");

  private final String text;
  private final int start;
  private final int end;
  private int at;

  private SqlWords(String text, int start, int end) {
    this.text = text;
    this.start = start;
    this.end = end;
    at = skipBlanks(start);
  }

  /** The first statement from this index on that is not empty. */
  static Optional<SqlWords> next(String text, int from) {
    SqlWords all = new SqlWords(text, from, text.length());
    while (all.take(";")) {}
    int start = all.at;
    while (all.hasMore() && text.charAt(all.at) != ';') {
      all.at = all.skipBlanks(all.endOfWord());
    }
    return all.at == start ? Optional.empty() : Optional.of(new SqlWords(text, start, all.at));
  }

  int end() {
    return end;
  }

  /** Where the next word is in the client's text. */
  int position() {
    return at;
  }

  /** From the next word on. */
  String rest() {
    return text.substring(at, end);
  }

  boolean hasMore() {
    return at < end;
  }

  /** Passes over these words, if they all come next. */
  boolean take(String... words) {
    int before = at;
    for (String word : words) {
      if (!hasMore()
          || endOfWord() - at != word.length()
          || !text.regionMatches(true, at, word, 0, word.length())) {
        at = before;
        return false;
      }
      at = skipBlanks(at + word.length());
    }
    return true;
  }

  /** Passes over one of these words, if it comes next. */
  boolean takeAny(String... words) {
    return Stream.of(words).anyMatch(this::take);
  }

  /** A name or a value: in lower case, or as it is within its quotes. */
  String word() {
    if (!hasMore()) {
      throw Failures.of(SqlState.SYNTAX_ERROR, "The SQL ends too early.");
    }
    String word = text.substring(at, endOfWord());
    at = skipBlanks(at + word.length());
    String quote = word.substring(0, 1);
    return "'\"".contains(quote) && word.length() > 1
        ? word.substring(1, word.length() - 1).replace(quote + quote, quote)
        : word.toLowerCase(Locale.ROOT);
  }

  void requireEnd() {
    if (hasMore()) {
      throw Failures.of(SqlState.SYNTAX_ERROR, "%s is not expected here.", Names.quote(word()));
    }
  }

  private int endOfWord() {
    char first = text.charAt(at);
    if (first != '\'' && first != '"') {
      Matcher name = NAME.matcher(text).region(at, end);
      return name.lookingAt() ? name.end() : at + 1;
    }
    boolean hasEscapes =
        first == '\''
            && at > 0
            && Character.toUpperCase(text.charAt(at - 1)) == 'E'
            && (at < 2 || !Character.isLetterOrDigit(text.charAt(at - 2)));
    for (int i = at + 1; i < end; i++) {
      if ((hasEscapes && text.charAt(i) == '\\')
          || (text.charAt(i) == first && i + 1 < end && text.charAt(i + 1) == first)) {
        i++;
      } else if (text.charAt(i) == first) {
        return i + 1;
      }
    }
    return end;
  }

  private int skipBlanks(int from) {
    int i = from;
    while (i < end) {
      if (Character.isWhitespace(text.charAt(i))) {
        i++;
      } else if (text.startsWith("--", i)) {
        while (i < end && text.charAt(i) != '\n' && text.charAt(i) != '\r') {
          i++;
        }
      } else if (text.startsWith("/*", i) && text.indexOf("*/", i + 2) >= 0) {
        i = text.indexOf("*/", i + 2) + 2;
      } else {
        return text.startsWith("/*", i) && i > start ? end : i;
      }
    }
    return end;
  }
}
