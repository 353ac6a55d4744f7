package dev.loadline.sql.internal.incremental;

import dev.loadline.processor.internal.dataset.builtin.TriggerTables.Version;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a step's rows have changed: what they were, less the removed ones, and with the added ones.
 * Each removed row was there and each added row is, so no expression meets a row that never
 * existed. A row may be in both. They are worked out each time they are asked for.
 *
 * @param region if not null, the change is in bulk: the removed and the added rows are all the rows
 *     that have these values in one column, or all rows
 */
record Delta(Function<Version, List<Batches>> rows, @Nullable KeySet region) {
  static final Delta NONE = new Delta(version -> List.of(), null);

  static Delta of(List<Batch> removed, List<Batch> added) {
    return removed.isEmpty() && added.isEmpty()
        ? NONE
        : new Delta(
            version -> List.of(Batches.of(version == Version.BEFORE ? removed : added)), null);
  }

  /** Any of the step's rows with these few keys may have changed. */
  static Delta ofKeys(DeltaStep step, TriggerFiring firing, KeySet keys) {
    return keys.isEmpty()
        ? NONE
        : new Delta(version -> step.rows(firing, version, keys), keys.isAll() ? keys : null);
  }

  /** Any of the step's rows in the region may have changed. */
  static Delta ofRegion(DeltaStep step, TriggerFiring firing, KeySet region) {
    return region.isEmpty()
        ? NONE
        : new Delta(version -> step.rows(firing, version, region), region);
  }

  @SuppressWarnings("ReferenceEquality")
  boolean isNone() {
    return this == NONE;
  }

  boolean isEverything() {
    return region != null && region.isAll();
  }

  /** The column of the region, or -1. */
  int regionColumn() {
    return region == null || region.isAll() ? -1 : region.columns()[0];
  }

  List<Batches> removed() {
    return rows.apply(Version.BEFORE);
  }

  List<Batches> added() {
    return rows.apply(Version.AFTER);
  }

  /** The removed rows, and then the added ones. */
  List<Batches> both() {
    return both(removed(), added());
  }

  static List<Batches> both(List<Batches> first, List<Batches> second) {
    List<Batches> parts = new ArrayList<>(first);
    parts.addAll(second);
    return parts;
  }

  /**
   * Values of these columns that all changed rows have. They are those of fewer columns, or of
   * none, where the change is in bulk.
   */
  KeySet keys(int[] columns, TriggerFiring firing) {
    if (region != null
        && (region.isAll() || Arrays.stream(columns).anyMatch(c -> c == regionColumn()))) {
      return region;
    }
    return columns.length == 0 ? KeySet.ALL : KeySet.of(columns, firing.inOrder(both(), columns));
  }
}
