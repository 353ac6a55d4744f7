package dev.loadline.processor.internal.history.failure;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.HistoryExcerpt;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Follows the history for failures that nothing has mended. It reads only when it is asked, and
 * each outcome once. Not thread-safe.
 */
public final class FailureTracker {
  public static final Duration OLDEST = Duration.ofDays(30);
  public static final int MOST_KEPT = 100;

  /** Of each segment's journal entries, so that a busy dataset is caught up with in seconds. */
  private static final int MOST_BEHIND = 200_000;

  /**
   * What is open.
   *
   * @param failures newest first
   * @param since older failures are not known
   * @param isComplete false if newer outcomes have yet to be read
   */
  public record Report(List<Outcome> failures, Instant since, boolean isComplete) {}

  private final Definition dataset;
  private final int mostBehind;
  private final long[] nextEntries;
  private final Deque<OpenFailure> open = new ArrayDeque<>();
  private Instant since = Instant.MIN;

  public FailureTracker(Definition dataset) {
    this(dataset, MOST_BEHIND);
  }

  FailureTracker(Definition dataset, int mostBehind) {
    this.dataset = dataset;
    this.mostBehind = mostBehind;
    nextEntries = new long[dataset.segments()];
  }

  /** Reads at most {@code most} further outcomes. */
  public Report catchUp(HistoryExcerpt.Source source, Instant now, int most) {
    PriorityQueue<Lane> lanes = new PriorityQueue<>(Comparator.comparing(Lane::time));
    for (int segment = 0; segment < nextEntries.length; segment++) {
      Lane lane = new Lane(source, segment);
      if (lane.hasNext()) {
        lanes.add(lane);
      }
    }
    for (int seen = 0; seen < most && !lanes.isEmpty(); seen++) {
      Lane lane = lanes.remove();
      note(lane.take());
      if (lane.hasNext()) {
        lanes.add(lane);
      }
    }
    forgetBefore(now.minus(OLDEST));
    return new Report(open.stream().map(OpenFailure::outcome).toList(), since, lanes.isEmpty());
  }

  private void note(Outcome outcome) {
    if (OpenFailure.needsSomebody(outcome)) {
      OpenFailure failure = new OpenFailure(outcome, dataset);
      open.removeIf(earlier -> earlier.isRepeatedBy(failure));
      open.addFirst(failure);
      if (open.size() > MOST_KEPT) {
        forgetBefore(open.removeLast().outcome().time());
      }
    } else if (!outcome.failed() && outcome.diff() == null && !outcome.duplicate()) {
      // The part of one segment does not mend what failed in another.
      open.removeIf(
          earlier ->
              !earlier.outcome().position().equals(outcome.position())
                  && earlier.mendWith(outcome));
    }
  }

  private void forgetBefore(Instant time) {
    since = time.isAfter(since) ? time : since;
    open.removeIf(failure -> failure.outcome().time().isBefore(since));
  }

  /** One segment's unread outcomes, oldest first. */
  private final class Lane {
    private final HistoryExcerpt.Source source;
    private final int segment;
    private final Deque<HistoryExcerpt.Item> items = new ArrayDeque<>();
    private final HistoryExcerpt newest;
    private final long end;
    private long fetched;

    Lane(HistoryExcerpt.Source source, int segment) {
      this.source = source;
      this.segment = segment;
      newest = source.read(segment, Long.MAX_VALUE);
      end = newest.items().isEmpty() ? 0 : newest.items().getFirst().entry() + 1;
      fetched = Math.max(nextEntries[segment], end - mostBehind);
      if (fetched > nextEntries[segment] && hasNext()) {
        forgetBefore(time());
      }
    }

    boolean hasNext() {
      while (items.isEmpty() && fetched < end) {
        long from = fetched;
        fetched = Math.min(end, from + HistoryExcerpt.SIZE);
        (fetched == end ? newest : source.read(segment, fetched))
            .items().stream().filter(item -> item.entry() >= from).forEach(items::addFirst);
      }
      return !items.isEmpty();
    }

    Instant time() {
      return items.getFirst().outcome().time();
    }

    Outcome take() {
      HistoryExcerpt.Item item = items.removeFirst();
      nextEntries[segment] = item.entry() + 1;
      return item.outcome();
    }
  }
}
