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
  private final Optional<Duration> reach;

  private Snapshots(
      Path folder,
      Optional<Duration> interval,
      int kept,
      boolean trimsJournal,
      Optional<Duration> reach) {
    if (kept < 1) {
      throw new DatasetException(
          "At least 1 snapshot must be kept, not " + kept + ".", "snapshots", "keep");
    }
    if (interval.isPresent() && interval.get().compareTo(Duration.ofSeconds(1)) < 0) {
      throw new DatasetException("Snapshots must be at least 1s apart.", "snapshots", "every");
    }
    if (reach.isPresent() && reach.get().compareTo(Duration.ofSeconds(1)) < 0) {
      throw new DatasetException("The history must be at least 1s long.", "snapshots", "history");
    }
    this.reach = reach;
    this.folder = folder;
    this.interval = interval;
    this.kept = kept;
    this.trimsJournal = trimsJournal;
  }

  /** On demand only, keeping three, and trimming the journal behind them. */
  public static Snapshots in(Path folder) {
    return new Snapshots(folder, Optional.empty(), 3, true, Optional.empty());
  }

  public Snapshots every(Duration time) {
    return new Snapshots(folder, Optional.of(time), kept, trimsJournal, reach);
  }

  public Snapshots keep(int count) {
    return new Snapshots(folder, interval, count, trimsJournal, reach);
  }

  public Snapshots trimJournal(boolean trim) {
    return new Snapshots(folder, interval, kept, trim, reach);
  }

  /** Lets undo reach back at least so far, and trims the command stream behind that too. */
  public Snapshots history(Duration time) {
    return new Snapshots(folder, interval, kept, trimsJournal, Optional.of(time));
  }

  /** What {@link #history} has set. */
  public Optional<Duration> reach() {
    return reach;
  }

  public Path folder() {
    return folder;
  }

  /**
   * Between a segment's snapshots; empty if they are only taken on demand. A history needs some, so
   * it has a default.
   */
  public Optional<Duration> interval() {
    return interval.or(
        () -> reach.map(time -> Duration.ofSeconds(Math.clamp(time.toSeconds() / 8, 1, 86_400))));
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
