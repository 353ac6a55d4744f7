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
}
