package dev.loadline.sql.internal.incremental;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what an operation has changed of a statement's rows, by the least work that is sound. */
final class Maintenance {
  private final Locality locality;
  private final @Nullable DeltaStep last;
  private final List<DeltaStep> withMemory;

  /**
   * @param last null if changed rows are not to be followed
   */
  Maintenance(Locality locality, @Nullable DeltaStep last) {
    this.locality = locality;
    this.last = last;
    withMemory = steps().filter(DeltaStep::usesMemory).toList();
  }

  /** Gives one delta, or the slices to work out afresh, or nothing if no row can have changed. */
  void follow(
      TriggerFiring firing,
      boolean afresh,
      Consumer<Delta> byRows,
      Consumer<List<WorkSlice>> bySlices) {
    if (afresh) {
      firing.startAfresh();
      withMemory.forEach(step -> step.forget(firing.tables().memory()));
    } else if (last != null) {
      Delta delta = SeriesDeltas.ofCommand(firing, last);
      if (delta == null) {
        withMemory.forEach(step -> step.changes(firing));
        delta = locality.isBulkWithinSlices(firing) ? null : last.changes(firing);
      }
      if (delta != null && !delta.isEverything()) {
        if (!delta.isNone()) {
          byRows.accept(delta);
        }
        return;
      }
    }
    bySlices.accept(locality.stale(firing, afresh, List.of()));
  }

  /**
   * The slices to work out afresh, given some partitions that are stale although no row of theirs
   * has changed.
   */
  List<WorkSlice> staleWith(TriggerFiring firing, List<Object> partitions) {
    withMemory.forEach(step -> step.changes(firing));
    return locality.stale(firing, false, partitions);
  }

  /** The step whose rows come from groups in memory, or put them there, if there is one. */
  Optional<DeltaStep> withGroups() {
    return withMemory.stream().anyMatch(AggregateStep.class::isInstance)
        ? Optional.ofNullable(last)
        : Optional.empty();
  }

  String strategy() {
    if (last == null) {
      return locality.strategy();
    }
    List<String> unmatched =
        steps().flatMap(step -> step.unmatchedTables().stream()).distinct().toList();
    if (unmatched.containsAll(last.tables())) {
      return locality.strategy();
    }
    return "changed rows"
        + (steps().anyMatch(DeltaStep::crossesPartitions) ? " and affected partitions" : "")
        + (unmatched.isEmpty()
            ? ""
            : ": %s when %s changes"
                .formatted(
                    Collections.disjoint(unmatched, locality.whole())
                        ? "changed partitions"
                        : "everything",
                    String.join(" or ", unmatched)));
  }

  private Stream<DeltaStep> steps() {
    return last == null ? Stream.empty() : last.steps();
  }
}
