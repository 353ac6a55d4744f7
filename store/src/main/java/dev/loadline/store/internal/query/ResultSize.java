package dev.loadline.store.internal.query;

import dev.loadline.store.internal.codec.TableLayout;

/** An estimate of the heap that one query's result holds, which may be up to half of it. */
final class ResultSize {
  static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 2;

  private final TableLayout layout;
  private final String items;
  private long count;
  private long bytes;

  /** {@code items} says what the result is made of, such as "groups". */
  ResultSize(TableLayout layout, String items) {
    this.layout = layout;
    this.items = items;
  }

  /** Counts one more item, and throws an {@link IllegalStateException} past the limit. */
  void add(long itemBytes) {
    set(count + 1, bytes + itemBytes);
  }

  /** The same for all items together. */
  void set(long allItems, long allBytes) {
    count = allItems;
    bytes = allBytes;
    if (bytes > MOST_BYTES) {
      throw new IllegalStateException(
          "A query of %s would hold more than %s MiB, half of the heap, after %s %s. Narrow it with where, go through its rows with an iterator, or give the node more heap."
              .formatted(layout.table(), MOST_BYTES >> 20, count, items));
    }
  }
}
