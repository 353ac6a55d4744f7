package dev.loadline.connectors.internal.watch;

import dev.loadline.connectors.internal.files.FoundFile;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.seal.Seal;
import dev.loadline.processor.internal.storage.EntryNames;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A command that is under way.
 *
 * @param sight what the watch saw of the scope when it sent the command
 */
record CommandInFlight(WatchCommand watchCommand, Sight sight, CompletableFuture<Outcome> outcome) {
  /** Differs once any file of a scope has come, changed or gone, be it a marker. */
  record Sight(long changes, List<FoundFile> signals) {
    /** No scope that has a file looks like this. */
    static final Sight NONE = new Sight(0, List.of());
  }

  /** A source that fails with no file at fault, such as a database, may only be down. */
  private static final Duration OUTAGE_RETRY = Duration.ofMinutes(5);

  /** A failure that holds its whole scope back, while that looks the same and until any retry. */
  record Failure(Sight sight, LoadError error, String text, @Nullable Instant retry) {
    boolean holds(Sight current, Instant now) {
      return sight.equals(current) && (retry == null || now.isBefore(retry));
    }

    /** The name of the seal that was in the way. */
    Optional<String> seal() {
      return error.code() == ErrorCode.SEALED && error.column() != null && error.value() != null
          ? Optional.of(Seal.nameOf(error.column(), error.value()))
          : Optional.empty();
    }

    boolean isAboutAStoredRow() {
      return error.code() == ErrorCode.OUT_OF_SCOPE && error.file() == null;
    }
  }

  String id() {
    return watchCommand.command().id().orElseThrow();
  }

  boolean isReport() {
    return !watchCommand.watchParameters().missing().isEmpty();
  }

  /** Marks the files that must not be sent again as they are. The outcome must have come. */
  Optional<Failure> assess(WatchContext watchContext, Instant now) {
    Outcome answer = outcome.resultNow();
    PendingFile.lookAgain(watchCommand.files().keySet());
    if (!answer.failed()) {
      // The ledger is about to clear them. One that it lacks would be sent in a loop.
      setAside(null, "Command %s did not take it. Touch it to try again.".formatted(id()));
      return Optional.empty();
    }
    LoadError error = answer.errors().getFirst();
    if (error.code() == ErrorCode.WATCH_PAUSED) {
      return Optional.empty();
    }
    String text = "Command %s failed with %s: %s".formatted(id(), error.code(), error.message());
    String blamed = error.file() == null ? null : EntryNames.deliveredAs(error.file());
    if (blamed != null) {
      watchContext.scans().forEach(scan -> scan.watchedFolder.pathOf(blamed).ifPresent(scan::look));
      if (watchContext.isDivisible() && setAside(blamed, text)) {
        return Optional.empty();
      }
    }
    boolean isOutage = blamed == null && error.code() == ErrorCode.SOURCE_FAILED;
    return Optional.of(new Failure(sight, error, text, isOutage ? now.plus(OUTAGE_RETRY) : null));
  }

  /** Whether any sent file has the name, for which null stands for all. */
  private boolean setAside(@Nullable String name, String why) {
    List<PendingFile> named =
        watchCommand.files().keySet().stream()
            .filter(arrival -> name == null || arrival.file.name().equals(name))
            .toList();
    named.stream()
        .filter(arrival -> arrival.file.stamp().equals(watchCommand.files().get(arrival)))
        .forEach(arrival -> arrival.failure = why);
    return !named.isEmpty();
  }
}
