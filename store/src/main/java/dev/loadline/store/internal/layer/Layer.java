package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.codec.Entry;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Rows and deletions in key order, each key once. It never changes, and any thread may read it. */
public interface Layer {

  /** The entries whose keys are this or later. */
  Entries from(byte[] key);

  default Entries within(KeyRange range) {
    return from(range.from()).before(range.to());
  }

  /** The entries in the range, as batches with these columns. */
  default SortedBatches batches(BlockSchema schema, KeyRange range) {
    return SortedBatches.of(within(range), schema);
  }

  /** The row or the deletion with this key. */
  default @Nullable Entry find(byte[] key) {
    Entry entry = from(key).next();
    return entry != null && entry.compareKey(key) == 0 ? entry : null;
  }

  /** How many of the entries are rows, if that is known without reading them. */
  default OptionalLong knownRows() {
    return OptionalLong.empty();
  }

  /** About how many entries it has, without reading them; 0 if there is no telling. */
  default long estimatedRows() {
    return knownRows().orElse(0);
  }
}
