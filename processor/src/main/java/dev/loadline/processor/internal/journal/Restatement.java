package dev.loadline.processor.internal.journal;

import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.view.View;
import java.util.SortedMap;
import java.util.TreeMap;

/** Copies whole tables, for a feed that has not seen how their rows came to be. */
public final class Restatement {
  private Restatement() {}

  /**
   * By id, the rows of each table that only now publishes changes, or does so in another shape. One
   * that is dropped has none.
   */
  public static SortedMap<Integer, SortedRun> ofChanged(
      SchemaDifference change, View migrated, Scratch scratch) {
    SortedMap<Integer, SortedRun> restated = new TreeMap<>();
    for (TableLayout old : change.stored().layouts()) {
      TableLayout table =
          Catalog.isHidden(old.table().name()) ? null : change.presentOf(old).orElse(old);
      if (table != null && isPublished(table) && (!isPublished(old) || change.reshapes(old))) {
        restated.put(
            table.id(),
            change.next().isRetired(table.id())
                ? new SortedRun.Builder(scratch).build()
                : copy(table, migrated, scratch));
      }
    }
    return restated;
  }

  /** The rows of every table that publishes its changes, by its id. */
  public static SortedMap<Integer, SortedRun> ofAll(Catalog catalog, View store, Scratch scratch) {
    SortedMap<Integer, SortedRun> restated = new TreeMap<>();
    for (TableLayout table : catalog.layouts()) {
      if (isPublished(table)) {
        restated.put(table.id(), copy(table, store, scratch));
      }
    }
    return restated;
  }

  private static boolean isPublished(TableLayout table) {
    return table.table().publishesChanges() && !Catalog.isHidden(table.table().name());
  }

  /** The rows come partition by partition, so they can be read only from start to end. */
  private static SortedRun copy(TableLayout table, View store, Scratch scratch) {
    BlockSchema schema = BlockSchema.of(table);
    return SortedRun.joined(
        store.partitions(table.id()).stream()
            .map(
                partition ->
                    SortedRun.ofRows(
                        store.layers(partition).withDeletions(schema, KeyRange.ALL),
                        schema,
                        scratch))
            .toList());
  }
}
