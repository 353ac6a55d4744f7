package dev.loadline.app.internal.protocol;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import java.util.Optional;

/** How new a read's rows must be. */
public sealed interface Freshness {

  static Freshness of(Optional<StreamToken> after, boolean stale) {
    if (stale && after.isPresent()) {
      throw new IllegalArgumentException("A read is after a token, or stale, but not both.");
    }
    return stale ? new Stale() : after.<Freshness>map(After::new).orElseGet(Current::new);
  }

  /** They include every commit that was made before the read began. */
  record Current() implements Freshness {}

  /** They include the work of the commands before an outcome's token, or else are current. */
  record After(StreamToken token) implements Freshness {}

  /** Whole operations, however old. */
  record Stale() implements Freshness {}
}
