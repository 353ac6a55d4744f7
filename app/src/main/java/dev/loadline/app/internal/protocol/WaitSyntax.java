package dev.loadline.app.internal.protocol;

import dev.loadline.store.internal.value.Names;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A time to wait, such as {@code 500ms}, {@code 30s}, {@code 10m} or {@code 2h}. */
public final class WaitSyntax {

  private static final Pattern WAIT = Pattern.compile("([0-9]{1,9})(ms|s|m|h|)");

  private WaitSyntax() {}

  /** A bare number counts seconds. */
  public static Duration parse(String text) {
    Matcher matcher = WAIT.matcher(text);
    if (!matcher.matches()) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is not a time to wait. Write one such as 500ms, 30s, 10m or 2h.");
    }
    long amount = Long.parseLong(matcher.group(1));
    Duration wait =
        switch (matcher.group(2)) {
          case "ms" -> Duration.ofMillis(amount);
          case "m" -> Duration.ofMinutes(amount);
          case "h" -> Duration.ofHours(amount);
          default -> Duration.ofSeconds(amount);
        };
    if (wait.compareTo(Protocol.MAX_WAIT) > 0) {
      throw new IllegalArgumentException(
          "%s is too long to wait. The limit is %sh.".formatted(text, Protocol.MAX_WAIT.toHours()));
    }
    return wait;
  }

  public static String format(Duration wait) {
    return wait.toMillisPart() == 0 ? wait.toSeconds() + "s" : wait.toMillis() + "ms";
  }
}
