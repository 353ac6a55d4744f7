package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.TableLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A stack of layers, oldest first. Of the entries with one key, only the newest counts. */
public record Layers(List<Layer> oldestFirst) {

  public static final Layers NONE = new Layers(List.of());

  /** The key before every other. */
  @SuppressWarnings("MutablePublicArray")
  public static final byte[] START = {};

  public Layers under(Layers newer) {
    List<Layer> all = new ArrayList<>(oldestFirst.size() + newer.oldestFirst.size());
    all.addAll(oldestFirst);
    all.addAll(newer.oldestFirst);
    return new Layers(all);
  }

  /** The rows and the deletions from this key on. */
  public Entries entries(byte[] from) {
    return entries(new KeyRange(from, null));
  }

  /** The rows and the deletions in the range. */
  public Entries entries(KeyRange range) {
    List<Entries> cursors = new ArrayList<>(oldestFirst.size());
    for (Layer layer : oldestFirst) {
      cursors.add(layer.within(range));
    }
    return Merge.newestOfEachKey(cursors);
  }

  /** The rows from this key on. */
  public Entries rows(byte[] from) {
    return entries(from).filter(entry -> !entry.deleted());
  }

  /** The rows in the range. A column is decoded only once it is asked for. */
  public Batches batches(BlockSchema schema, KeyRange range) {
    return withDeletions(schema, range).batches().map(Batch::withoutDeletions);
  }

  /** The same, with the deletions. */
  public SortedBatches withDeletions(BlockSchema schema, KeyRange range) {
    SortedBatches merged = null;
    // Newer layers tend to be smaller, so they are merged first.
    for (Layer layer : oldestFirst.reversed()) {
      SortedBatches own = layer.batches(schema, range);
      merged = merged == null ? own : new BatchMerge(own, merged, schema.keySize());
    }
    return merged == null ? () -> null : merged;
  }

  /** The rows that have the keys of these rows or deletions, which are in key order. */
  public Batches rowsWithKeysOf(Batches keys, BlockSchema schema) {
    return oldestFirst.isEmpty()
        ? () -> null
        : keys.flatMap(batch -> KeyLookup.rowsOf(this, schema, batch)).map(Batch::withoutDeletions);
  }

  public @Nullable Entry findRow(byte[] key) {
    Entry entry = find(key);
    return entry == null || entry.deleted() ? null : entry;
  }

  /** The newest row or deletion with this key. */
  public @Nullable Entry find(byte[] key) {
    for (int i = oldestFirst.size() - 1; i >= 0; i--) {
      Entry entry = oldestFirst.get(i).find(key);
      if (entry != null) {
        return entry;
      }
    }
    return null;
  }

  /** Nothing hides a row of the newest layer, so if that is known to have one, nothing is read. */
  public boolean hasRows() {
    return (!oldestFirst.isEmpty() && oldestFirst.getLast().knownRows().orElse(0) > 0)
        || rows(START).next() != null;
  }

  /** The layers' estimates together, whether or not rows hide each other. */
  public long estimatedRows() {
    long rows = 0;
    for (Layer layer : oldestFirst) {
      rows += layer.estimatedRows();
    }
    return rows;
  }

  public long countRows(TableLayout table) {
    OptionalLong known =
        oldestFirst.size() == 1 ? oldestFirst.getFirst().knownRows() : OptionalLong.empty();
    return known.orElseGet(() -> batches(BlockSchema.of(table), KeyRange.ALL).countRows());
  }
}
