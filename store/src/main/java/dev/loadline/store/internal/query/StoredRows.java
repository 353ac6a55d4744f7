package dev.loadline.store.internal.query;

import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Entries;

/** A query that also gives its rows undecoded, for those who read many of them. */
public interface StoredRows {
  TableLayout layout();

  /** The rows in key order. An entry keeps the block around it in memory. */
  Entries entries();
}
