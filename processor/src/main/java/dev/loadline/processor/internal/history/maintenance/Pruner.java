package dev.loadline.processor.internal.history.maintenance;

import dev.loadline.processor.dataset.Snapshots;
import dev.loadline.processor.internal.history.recovery.SegmentStores;
import dev.loadline.processor.internal.history.snapshot.SnapshotException;
import dev.loadline.processor.internal.history.snapshot.SnapshotRepository;
import dev.loadline.processor.internal.history.snapshot.StoredSnapshot;
import dev.loadline.processor.internal.port.Journal;
import dev.loadline.processor.internal.port.NodeClock;
import dev.loadline.processor.internal.segment.LoaderPorts;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes one segment's older snapshots, and then trims its journal. In that order a kill leaves no
 * snapshot that the journal does not go on from. A decision stays right however late it is carried
 * out, since snapshots and projections only move on.
 */
final class Pruner {

  private static final Logger LOG = LoggerFactory.getLogger(Pruner.class);

  /**
   * A history keeps about so many snapshots, and reaches at most one such step further than asked.
   */
  private static final int STEPS_OF_A_HISTORY = 8;

  private final Snapshots policy;
  private final SegmentStores stores;
  private final Journal journal;
  private final NodeClock clock;
  private final IntToLongFunction oldestNeeded;
  private final int segment;
  private @Nullable Path readBack;

  Pruner(
      Snapshots policy,
      SegmentStores stores,
      LoaderPorts ports,
      IntToLongFunction oldestNeeded,
      int segment) {
    this.policy = policy;
    this.stores = stores;
    journal = ports.journal();
    clock = ports.clock();
    this.oldestNeeded = oldestNeeded;
    this.segment = segment;
  }

  /** False if somebody still needs what would go, so that this is worth doing again. */
  boolean apply() {
    SnapshotRepository repository = stores.repository(segment).orElseThrow();
    SnapshotRepository.Contents contents = repository.contents();
    List<StoredSnapshot> kept = keptAmong(contents.snapshots());
    if (kept.isEmpty()) {
      return true;
    }
    boolean pruned = stores.unlessPastIsHeld(segment, () -> prune(repository, contents, kept));
    if (!pruned || !policy.trimsJournal()) {
      return pruned;
    }
    repository.unconfirmedMark().ifPresent(this::refuseToTrim);
    // With fewer, the past would not yet reach as far back as the policy promises.
    return kept.size() < policy.kept()
        || !isOldEnough(kept.getFirst(), kept.getLast())
        || trim(kept.getFirst(), contents);
  }

  /** A later edition of one place stands in for the damaged one before it. */
  private List<StoredSnapshot> keptAmong(List<StoredSnapshot> snapshots) {
    NavigableMap<Long, StoredSnapshot> byOffset = new TreeMap<>();
    snapshots.forEach(snapshot -> byOffset.put(snapshot.place().offset(), snapshot));
    List<StoredSnapshot> all = List.copyOf(byOffset.values());
    int first = Math.max(0, all.size() - policy.kept());
    List<StoredSnapshot> kept = new ArrayList<>(all.subList(first, all.size()));
    // Snapshots on demand must not shorten the time for which a mistake can be undone.
    int oldEnough = first;
    while (oldEnough > 0 && !isOldEnough(all.get(oldEnough), all.getLast())) {
      oldEnough--;
    }
    List<StoredSnapshot> older = new ArrayList<>();
    for (StoredSnapshot snapshot : all.subList(oldEnough, first)) {
      if (older.isEmpty() || isAStepAfter(snapshot, older.getLast())) {
        older.add(snapshot);
      }
    }
    kept.addAll(0, older);
    return kept;
  }

  /** Each such one will in its turn be the oldest that the history needs. */
  private boolean isAStepAfter(StoredSnapshot snapshot, StoredSnapshot earlier) {
    return policy
        .reach()
        .map(reach -> earlier.taken().plus(reach.dividedBy(STEPS_OF_A_HISTORY)))
        .filter(due -> !snapshot.taken().isBefore(due))
        .isPresent();
  }

  private boolean isOldEnough(StoredSnapshot oldest, StoredSnapshot newest) {
    Duration age = Duration.between(oldest.taken(), clock.trusted());
    return policy
        .reach()
        .map(reach -> age.compareTo(reach) >= 0)
        .orElseGet(() -> spansTheSchedule(oldest, newest));
  }

  private boolean spansTheSchedule(StoredSnapshot oldest, StoredSnapshot newest) {
    Instant end = Collections.min(List.of(newest.taken(), clock.trusted()));
    return policy
        .interval()
        .map(every -> every.multipliedBy(policy.kept() - 1))
        .map(promised -> Duration.between(oldest.taken(), end).compareTo(promised) >= 0)
        .orElse(true);
  }

  /** What is not understood is left alone. What is damaged stays to be seen, until it is old. */
  private static void prune(
      SnapshotRepository repository,
      SnapshotRepository.Contents contents,
      List<StoredSnapshot> kept) {
    contents.snapshots().stream()
        .filter(snapshot -> !kept.contains(snapshot))
        .forEach(snapshot -> repository.remove(snapshot.folder()));
    contents.unusable().stream()
        .filter(unusable -> unusable.isDamaged() && isSuperseded(unusable.offset(), kept))
        .forEach(unusable -> repository.remove(unusable.folder()));
  }

  private static boolean isSuperseded(long offset, List<StoredSnapshot> kept) {
    return offset < kept.getFirst().place().offset()
        || kept.stream().anyMatch(snapshot -> snapshot.place().offset() == offset);
  }

  private boolean trim(StoredSnapshot oldest, SnapshotRepository.Contents contents) {
    long wanted = oldest.place().offset();
    long before = Math.min(wanted, oldestNeeded.applyAsLong(segment));
    long start = journal.oldest(segment);
    if (before <= start) {
      return wanted <= start;
    }
    for (SnapshotRepository.Unusable unknown : contents.unusable()) {
      if (!unknown.isDamaged() && unknown.offset() < before) {
        throw notTrimmed(unknown.reason() + " Remove it, if no node needs it.");
      }
    }
    requireSound(oldest);
    return stores.unlessPastIsHeld(segment, () -> trimBefore(before)) && before == wanted;
  }

  private void refuseToTrim(Path mark) {
    throw notTrimmed(
        "Its earlier snapshots were missing from the folder, which may be unmounted, or not the one that other nodes use. Mount the right one. If this is it, remove the file %s."
            .formatted(mark));
  }

  private void requireSound(StoredSnapshot snapshot) {
    if (!snapshot.folder().equals(readBack)) {
      snapshot
          .damage()
          .ifPresent(
              damage -> {
                throw notTrimmed(damage + " Remove it, or wait until newer ones replace it.");
              });
      readBack = snapshot.folder();
    }
  }

  private void trimBefore(long offset) {
    stores.trim(segment, offset);
    LOG.debug("Segment {}'s journal is trimmed before offset {}.", segment, offset);
  }

  private SnapshotException notTrimmed(String why) {
    return new SnapshotException("Segment " + segment + "'s journal was not trimmed. " + why);
  }
}
