package dev.loadline.processor.internal.history.maintenance;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.history.recovery.SegmentStores;
import dev.loadline.processor.internal.history.snapshot.StoredSnapshot;
import dev.loadline.processor.internal.port.CommandStream;
import dev.loadline.processor.internal.port.Journal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * How far back all of a dataset's segments can go, and what their snapshots take. Any node can
 * tell.
 *
 * @param starts for each segment whose journal is trimmed, the oldest snapshot that it goes on from
 * @param whole whether every such segment has one
 */
public record RestoreWindow(List<StoredSnapshot> starts, boolean whole, long snapshotBytes) {

  public static RestoreWindow of(int segments, SegmentStores stores, Journal journal) {
    List<StoredSnapshot> starts = new ArrayList<>();
    boolean whole = true;
    long bytes = 0;
    for (int segment = 0; segment < segments; segment++) {
      List<StoredSnapshot> snapshots =
          stores.repository(segment).map(folder -> folder.contents().snapshots()).orElse(List.of());
      bytes += StoredSnapshot.bytesOf(snapshots);
      long oldest = journal.oldest(segment);
      if (oldest > 0) {
        Optional<StoredSnapshot> start =
            snapshots.stream().filter(each -> each.place().offset() >= oldest).findFirst();
        start.ifPresent(starts::add);
        whole &= start.isPresent();
      }
    }
    return new RestoreWindow(starts, whole, bytes);
  }

  /**
   * The earliest point that a restore accepts: a time, or {@code start}. Empty if there is none.
   */
  public Optional<String> earliestPoint() {
    // A time means just before it.
    return Optional.of(
            starts.stream()
                .map(start -> start.taken().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1))
                .max(Comparator.naturalOrder())
                .map(Instant::toString)
                .orElse("start"))
        .filter(point -> whole);
  }

  /** Deletes the commands that are before every segment's oldest state, if those are old enough. */
  void trim(CommandStream commands, int segments, Instant olderThan) {
    if (starts.size() == segments
        && starts.stream()
            .allMatch(
                start -> start.isOf(commands.identity()) && !start.taken().isAfter(olderThan))) {
      StreamToken before =
          starts.stream().map(StoredSnapshot::token).reduce(StreamToken::lowerBound).orElseThrow();
      if (!commands.oldest().covers(before)) {
        commands.trim(before);
      }
    }
  }
}
