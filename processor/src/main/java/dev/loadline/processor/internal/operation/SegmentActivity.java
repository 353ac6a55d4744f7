package dev.loadline.processor.internal.operation;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.ingest.FetchProgress;
import dev.loadline.processor.internal.ingest.TopicFetch;
import dev.loadline.store.internal.codec.Catalog;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one segment is busy with. Its worker tells it, and any thread may ask. */
public final class SegmentActivity {

  /** The parts of an operation that can take long. */
  public enum Phase {
    UNLOADING,
    READING,
    /** The sources have been read, and their rows are sorted and written. */
    SORTING,
    TRIGGERS,
    /** A replay or a restore rebuilds the state at its point. */
    REWINDING,
    REPLAYING,
    /** The rebuilt state is compared with the present. */
    COMPARING,
    /** A joint command awaits the votes of other segments, which are its subject. */
    WAITING,
    COMMITTING
  }

  /**
   * One moment of an operation. The counts are those of the batch of topics that is being read.
   *
   * @param subject the file, topic or trigger; empty while committing
   * @param totalBytes 0 unless each of the batch's sources knows its size. While the journal is
   *     read, this and {@code bytesRead} count its offsets
   */
  public record Progress(
      String id, Phase phase, String subject, long rows, long bytesRead, long totalBytes) {}

  /** Where on the stream a running command is, and when it began to run. */
  public record Start(StreamPosition position, Instant time) {}

  private final Cancellation cancellation = new Cancellation();
  private volatile StreamToken readTo = StreamToken.START;
  private volatile @Nullable Supplier<Progress> current;
  private volatile @Nullable Start start;
  private String id = "";

  public Cancellation cancellation() {
    return cancellation;
  }

  /** The token just after the command that runs or is being committed, if there is one. */
  public Optional<StreamToken> readTo() {
    return start == null && current == null ? Optional.empty() : Optional.of(readTo);
  }

  public Optional<Progress> progress() {
    return Optional.ofNullable(current).map(Supplier::get);
  }

  /** Empty between commands, and during a commit or a backfill. */
  public Optional<Start> start() {
    return Optional.ofNullable(start);
  }

  /** Later phases are this command's. Of commands that share a commit, it is the last. */
  public void begin(String commandId) {
    id = commandId;
  }

  public void begin(String commandId, Start start, StreamToken token) {
    begin(commandId);
    readTo = token;
    this.start = start;
  }

  public void enter(Phase phase, String subject) {
    Progress progress = new Progress(id, phase, subject, 0, 0, 0);
    current = () -> progress;
  }

  /** Tells how far a walk through the journal is. */
  public void advance(Phase phase, long rows, long offsetsRead, long offsets) {
    Progress progress = new Progress(id, phase, "", rows, offsetsRead, offsets);
    current = () -> progress;
  }

  public void compare(String table) {
    enter(Phase.COMPARING, Catalog.isHidden(table) ? "" : table);
  }

  public void rest() {
    current = null;
    start = null;
  }

  void read(List<TopicFetch> fetches) {
    String commandId = id;
    current = () -> sum(commandId, fetches.stream().map(TopicFetch::progress).toList());
  }

  private static Progress sum(String id, List<FetchProgress> fetches) {
    Optional<FetchProgress> open = fetches.stream().filter(f -> !f.finished()).findFirst();
    boolean sized = fetches.stream().allMatch(f -> f.totalBytes() > 0 || f.finished());
    return new Progress(
        id,
        open.isPresent() ? Phase.READING : Phase.SORTING,
        open.map(FetchProgress::subject).orElse(""),
        fetches.stream().mapToLong(FetchProgress::rows).sum(),
        fetches.stream().mapToLong(FetchProgress::bytesRead).sum(),
        sized ? fetches.stream().mapToLong(FetchProgress::totalBytes).sum() : 0);
  }
}
