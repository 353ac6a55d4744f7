package dev.loadline.processor.command;

import org.jspecify.annotations.Nullable;

/**
 * What a complete load looks like. A null part is not checked.
 *
 * @param minRows the fewest rows that the topic must load
 * @param maxShrinkPercent how far, from 0 to 100, the scope's rows in a table may fall
 */
public record Expect(@Nullable Long minRows, @Nullable Double maxShrinkPercent) {

  public static final Expect NOTHING = new Expect(null, null);

  public Expect {
    if (minRows != null && minRows < 0) {
      throw new IllegalArgumentException("minRows cannot be negative.");
    }
    if (maxShrinkPercent != null && !(maxShrinkPercent >= 0 && maxShrinkPercent <= 100)) {
      throw new IllegalArgumentException("maxShrink lies between 0% and 100%.");
    }
  }

  /** Reads a share such as {@code 20%}. The sign is needed, since 0.2 could mean either. */
  public static double parsePercent(String text) {
    if (!text.matches("[0-9]{1,3}(\\.[0-9]{1,9})? ?%")) {
      throw new IllegalArgumentException("maxShrink is a percentage, such as \"20%\".");
    }
    return Double.parseDouble(text.replace("%", ""));
  }

  /** These expectations, with the other's where these have none. */
  public Expect orElse(Expect other) {
    return new Expect(
        minRows != null ? minRows : other.minRows,
        maxShrinkPercent != null ? maxShrinkPercent : other.maxShrinkPercent);
  }
}
