package dev.loadline.connectors.internal.csv;

import static dev.loadline.connectors.internal.csv.CsvSyntax.NONE;
import static dev.loadline.connectors.internal.csv.CsvSyntax.shown;

import dev.loadline.processor.source.TextFormat;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said of a topic's files. A null is left for each file to show.
 *
 * @param quote null if quotes are plain text
 * @param quoteIsAssumed whether the quote is only the default
 * @param escape null if there is none
 * @param comment null if there are none
 * @param columns empty if the header names them or, without one, if they go by number
 */
public record CsvOptions(
    @Nullable Character delimiter,
    @Nullable Character quote,
    boolean quoteIsAssumed,
    @Nullable Character escape,
    @Nullable Character comment,
    boolean trim,
    Charset encoding,
    @Nullable Integer skipRows,
    boolean header,
    List<String> columns,
    TotalsPolicy totalsRow,
    TextFormat format) {

  public CsvOptions {
    columns = List.copyOf(columns);
    escape = escape != null && escape.equals(quote) ? null : escape;
    Map<Character, String> signs = new HashMap<>();
    checkSign("delimiter", delimiter, signs);
    checkSign("quote", quote, signs);
    checkSign("escape", escape, signs);
    checkSign("comment", comment, signs);
    if (skipRows != null && skipRows < 0) {
      throw new IllegalArgumentException("skipRows is 0 or more, not " + skipRows + ".");
    }
  }

  CsvOptions withEncoding(Charset other) {
    return new CsvOptions(
        delimiter,
        quote,
        quoteIsAssumed,
        escape,
        comment,
        trim,
        other,
        skipRows,
        header,
        columns,
        totalsRow,
        format);
  }

  CsvSyntax syntax(char delimitedBy) {
    return new CsvSyntax(
        delimitedBy,
        quote == null ? NONE : quote,
        quoteIsAssumed,
        escape == null ? NONE : escape,
        comment == null ? NONE : comment,
        trim);
  }

  private static void checkSign(
      String option, @Nullable Character sign, Map<Character, String> taken) {
    if (sign == null) {
      return;
    }
    if (sign == '\r'
        || sign == '\n'
        || Character.isLetterOrDigit(sign)
        || Character.isSurrogate(sign)) {
      throw new IllegalArgumentException(
          "The %s cannot be %s. Use a character that is no letter, digit or line break."
              .formatted(option, shown(sign)));
    }
    if (Character.isWhitespace(sign) && !option.equals("delimiter")) {
      throw new IllegalArgumentException(
          "The %s cannot be %s. Use a character that can be seen.".formatted(option, shown(sign)));
    }
    String other = taken.put(sign, option);
    if (other != null) {
      throw new IllegalArgumentException(
          "The %s and the %s are both %s. They must differ.".formatted(other, option, shown(sign)));
    }
  }
}
