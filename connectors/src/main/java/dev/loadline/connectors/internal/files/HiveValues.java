package dev.loadline.connectors.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How Hive, Spark and DuckDB spell a value in a folder's name, such as {@code city=New%20York}. */
public final class HiveValues {

  public static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})++");

  private HiveValues() {}

  public static String decode(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(
            run -> {
              String decoded = URLDecoder.decode(run.group(), UTF_8);
              return Matcher.quoteReplacement(decoded.contains("\uFFFD") ? run.group() : decoded);
            });
  }

  /** Whether no writer escapes any of its characters. */
  static boolean hasOneSpelling(String value) {
    return value.matches("[A-Za-z0-9_.-]+") && !value.equals(NULL);
  }
}
