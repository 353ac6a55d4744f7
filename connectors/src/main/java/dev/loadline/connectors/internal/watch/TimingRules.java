package dev.loadline.connectors.internal.watch;

import dev.loadline.processor.dataset.Watch;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/**
 * When a scope's files are due, by each of a watch's timing rules.
 *
 * @param quiet when all of them will have been quiet for long enough
 * @param bound when the watch stops waiting for that, and takes those that are quiet
 * @param rested when the previous operation will be long enough ago
 */
record TimingRules(Instant quiet, Instant bound, Instant rested) {
  /** A file system that counts whole seconds shows no second write within one of its ticks. */
  private static final Duration COARSE_TICK = Duration.ofSeconds(2);

  static TimingRules of(
      Watch watch, Collection<PendingFile> files, Instant waitingSince, Instant lastEnd) {
    Instant quiet =
        files.stream().map(file -> quietAt(watch, file)).max(Instant::compareTo).orElseThrow();
    Instant first =
        files.stream().map(file -> quietAt(watch, file)).min(Instant::compareTo).orElseThrow();
    Instant bound = Collections.max(List.of(first, waitingSince.plus(watch.maxWait())));
    return new TimingRules(quiet, bound, lastEnd.plus(watch.minInterval()));
  }

  static Instant quietAt(Watch watch, PendingFile pendingFile) {
    Instant changed = pendingFile.file.changed();
    Duration least =
        changed.equals(changed.truncatedTo(ChronoUnit.SECONDS)) ? COARSE_TICK : Duration.ZERO;
    return pendingFile.changed.plus(Collections.max(List.of(least, quietTime(watch))));
  }

  static Duration quietTime(Watch watch) {
    return Collections.min(List.of(watch.waitAfterLastChange(), watch.maxWait()));
  }

  Instant firesAt() {
    Instant ready = quiet.isBefore(bound) ? quiet : bound;
    return ready.isAfter(rested) ? ready : rested;
  }

  String reason() {
    if (firesAt().equals(rested)) {
      return "minInterval has not passed since the last operation.";
    }
    return firesAt().equals(quiet)
        ? "The files have not been quiet for long enough."
        : "Files keep changing, and maxWait has not passed.";
  }
}
