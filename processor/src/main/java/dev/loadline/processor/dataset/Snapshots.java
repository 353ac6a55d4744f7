package dev.loadline.processor.dataset;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * Where a dataset's snapshots go, and when. All nodes must see the same folder, since once the
 * journal is trimmed it holds the only copy of older rows besides the stores.
 */
public final class Snapshots {

  private final Path folder;
  private final Optional<Duration> interval;
  private final int kept;
  private final boolean trimsJournal;

  private Snapshots(Path folder, Optional<Duration> interval, int kept, boolean trimsJournal) {
    if (kept < 1) {
      throw new DatasetException(
          "At least 1 snapshot must be kept, not " + kept + ".", "snapshots", "keep");
    }
    if (interval.isPresent() && interval.get().compareTo(Duration.ofSeconds(1)) < 0) {
      throw new DatasetException("Snapshots must be at least 1s apart.", "snapshots", "every");
    }
    this.folder = folder;
    this.interval = interval;
    this.kept = kept;
    this.trimsJournal = trimsJournal;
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

  public Path folder() {
    return folder;
  }

  /** Between a segment's snapshots; empty if they are only taken on demand. */
  public Optional<Duration> interval() {
    return interval;
  }

  /** How many snapshots of each segment stay. */
  public int kept() {
    return kept;
  }

  /** Whether the journal is deleted behind the oldest of them. */
  public boolean trimsJournal() {
    return trimsJournal;
  }
}
