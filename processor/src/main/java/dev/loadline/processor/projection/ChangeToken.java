package dev.loadline.processor.projection;

import dev.loadline.checkpoint.internal.Positions;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;

/**
 * A projection's position in one segment, always between two operations. It only ever rises, since
 * a reset counts first. The text form is {@code 0/42}.
 *
 * @param resets how often the projection has been reset
 * @param entries how many of the journal's entries lie before it
 */
public record ChangeToken(long resets, long entries) implements TrackingToken {
  /** The position before every operation. */
  public static final ChangeToken START = new ChangeToken(0, 0);

  private static final Pattern TEXT = Pattern.compile("([0-9]{1,18})/([0-9]{1,18})");

  /** Reads the text form. */
  public static ChangeToken parse(String text) {
    Matcher matcher = TEXT.matcher(text);
    if (!matcher.matches()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a projection's token, such as 0/42.");
    }
    return new ChangeToken(Long.parseLong(matcher.group(1)), Long.parseLong(matcher.group(2)));
  }

  /** Where a projection's token stands, even if it is wrapped in a {@code ReplayToken}. */
  public static ChangeToken from(TrackingToken token) {
    TrackingToken position = Positions.of(token);
    if (position instanceof ChangeToken own) {
      return own;
    }
    if (TrackingToken.FIRST.equals(position)) {
      return START;
    }
    throw new IllegalArgumentException(token + " is not a projection's token.");
  }

  @Override
  public ChangeToken lowerBound(TrackingToken other) {
    return covers(other) ? from(other) : this;
  }

  @Override
  public ChangeToken upperBound(TrackingToken other) {
    return covers(other) ? this : from(other);
  }

  @Override
  public boolean covers(TrackingToken other) {
    ChangeToken that = from(other);
    return resets != that.resets ? resets > that.resets : entries >= that.entries;
  }

  @Override
  public String toString() {
    return resets + "/" + entries;
  }
}
