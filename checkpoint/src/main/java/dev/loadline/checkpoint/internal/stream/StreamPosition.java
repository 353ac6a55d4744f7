package dev.loadline.checkpoint.internal.stream;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where one event stands in a partitioned stream. The text form is {@code 0:41}. */
public record StreamPosition(int partition, long offset) {

  private static final Pattern TEXT = Pattern.compile("([0-9]{1,9}):([0-9]{1,18})");

  /** Reads the text form. */
  public static StreamPosition parse(String text) {
    Matcher matcher = TEXT.matcher(text);
    if (!matcher.matches()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a position. Write partition:offset, such as 0:42.");
    }
    return new StreamPosition(Integer.parseInt(matcher.group(1)), Long.parseLong(matcher.group(2)));
  }

  /** Whether {@link #parse} accepts the text. */
  public static boolean isPosition(String text) {
    return TEXT.matcher(text).matches();
  }

  @Override
  public String toString() {
    return partition + ":" + offset;
  }
}
