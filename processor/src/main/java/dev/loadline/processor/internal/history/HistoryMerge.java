package dev.loadline.processor.internal.history;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.Outcomes;
import dev.loadline.processor.internal.history.replay.Backfill;
import dev.loadline.processor.internal.journal.ImportedAnswers;
import dev.loadline.store.internal.value.Names;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All segments' answers, backwards in the order of the command stream, where the parts of one
 * command meet. A cursor is the entry before which each segment goes on, with dots between.
 */
final class HistoryMerge {
  /** A backfill has the token of the command before it. */
  private static final Comparator<Outcome> STREAM_ORDER =
      Comparator.comparingLong(HistoryMerge::commandsRead)
          .thenComparingLong(outcome -> ImportedAnswers.numberOf(outcome).orElse(Long.MAX_VALUE))
          .thenComparing(HistoryMerge::isBackfill);

  private final List<Lane> lanes = new ArrayList<>();

  HistoryMerge(HistoryExcerpt.Source source, int segments, @Nullable String cursor) {
    if (cursor != null
        && !cursor.matches("[0-9]{1,18}(\\.[0-9]{1,18}){%s}".formatted(segments - 1))) {
      throw new IllegalArgumentException(
          Names.quote(cursor)
              + " is not a cursor of this history. Pass on a page's \"next\" as it is.");
    }
    String[] entries = cursor == null ? null : cursor.split("\\.", -1);
    for (int segment = 0; segment < segments; segment++) {
      lanes.add(
          new Lane(
              source,
              segment,
              entries == null ? Long.MAX_VALUE : Long.parseLong(entries[segment])));
    }
  }

  /** A duplicate has its first run's time, which says nothing of the answers before it. */
  boolean mayHaveAnySince(Instant time) {
    return heads().anyMatch(outcome -> outcome.duplicate() || !outcome.time().isBefore(time));
  }

  /** Takes the newest command's parts. Empty if a segment has still to give its part. */
  Optional<Outcome> take() {
    Outcome newest = heads().max(STREAM_ORDER).orElseThrow();
    List<Outcome> parts = new ArrayList<>();
    for (Lane lane : lanes) {
      if (lane.head().filter(head -> areOfOneCommand(head, newest)).isPresent()) {
        parts.add(lane.take());
      }
    }
    StreamPosition at = StreamPosition.parse(newest.position());
    boolean isFinal =
        parts.size() >= newest.parts()
            || lanes.stream().allMatch(lane -> lane.token.nextOffset(at.partition()) > at.offset());
    return isFinal ? Optional.of(Outcomes.merge(parts)) : Optional.empty();
  }

  String cursor() {
    return lanes.stream()
        .map(lane -> Long.toString(lane.items.isEmpty() ? 0 : lane.items.getFirst().entry() + 1))
        .collect(Collectors.joining("."));
  }

  private Stream<Outcome> heads() {
    return lanes.stream().flatMap(lane -> lane.head().stream());
  }

  /** Each segment backfills by itself. */
  private static boolean areOfOneCommand(Outcome one, Outcome other) {
    return one.segment() == other.segment()
        || (one.position().equals(other.position()) && !isBackfill(one) && !isBackfill(other));
  }

  private static boolean isBackfill(Outcome outcome) {
    return outcome.command() != null && Backfill.isOne(outcome.command());
  }

  private static long commandsRead(Outcome outcome) {
    return StreamToken.parse(outcome.token()).nextOffsets().values().stream()
        .mapToLong(n -> n)
        .sum();
  }

  /** One segment's answers. It has none in hand only when none is left. */
  private static final class Lane {
    private final HistoryExcerpt.Source source;
    private final int segment;
    private final StreamToken token;
    private final Deque<HistoryExcerpt.Item> items;

    Lane(HistoryExcerpt.Source source, int segment, long beforeEntry) {
      this.source = source;
      this.segment = segment;
      HistoryExcerpt first = source.read(segment, beforeEntry);
      token = first.token();
      items = new ArrayDeque<>(first.items());
    }

    Optional<Outcome> head() {
      return Optional.ofNullable(items.peekFirst()).map(HistoryExcerpt.Item::outcome);
    }

    Outcome take() {
      HistoryExcerpt.Item taken = items.removeFirst();
      if (items.isEmpty()) {
        items.addAll(source.read(segment, taken.entry()).items());
      }
      return taken.outcome();
    }
  }
}
