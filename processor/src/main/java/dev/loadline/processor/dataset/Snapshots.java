package dev.loadline.processor.dataset;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * Where a dataset's snapshots go, and when. All nodes must see the same folder, since once the
 * journal is trimmed it holds the only copy of older rows besides the stores.
 *
 * @param interval between a segment's snapshots; empty if they are only taken on demand
 * @param kept how many snapshots of each segment stay
 * @param trimsJournal whether the journal is deleted behind the oldest of them
 */
public record Snapshots(Path folder, Optional<Duration> interval, int kept, boolean trimsJournal) {

  public Snapshots {
    if (kept < 1) {
      throw new DatasetException(
          "At least 1 snapshot must be kept, not " + kept + ".", "snapshots", "keep");
    }
    if (interval.isPresent() && interval.get().compareTo(Duration.ofSeconds(1)) < 0) {
      throw new DatasetException("Snapshots must be at least 1s apart.", "snapshots", "every");
    }
  }

  /** On demand only, keeping three, and trimming the journal behind them. */
  public static Snapshots in(Path folder) {
    return new Snapshots(folder, Optional.empty(), 3, true);
  }

  public Snapshots every(Duration time) {
    return new Snapshots(folder, Optional.of(time), kept, trimsJournal);
  }

  public Snapshots keep(int count) {
    return new Snapshots(folder, interval, count, trimsJournal);
  }

  public Snapshots trimJournal(boolean trim) {
    return new Snapshots(folder, interval, kept, trim);
  }
}
