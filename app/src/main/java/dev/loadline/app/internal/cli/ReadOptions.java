package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How new the rows of a verb that reads must be. */
final class ReadOptions {
  static final String POINT =
      "just before this: a command's id or position, a token, a time such as 2026-01-05T18:00:00Z, or start.";

  @Option(
      names = "--after",
      paramLabel = "TOKEN",
      description = "An outcome's token. Any copy that has its rows will do.")
  @Nullable String after;

  @Option(names = "--stale", description = "Any copy will do, even one that lacks the last loads.")
  boolean stale;

  Freshness freshness() {
    try {
      return Freshness.of(Optional.ofNullable(after).map(StreamToken::parse), stale);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--after: " + e.getMessage());
    }
  }
}
