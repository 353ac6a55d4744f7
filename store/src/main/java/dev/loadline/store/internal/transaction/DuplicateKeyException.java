package dev.loadline.store.internal.transaction;

import dev.loadline.store.Row;

/** A {@link TableRewrite} would leave two rows with one key. */
@SuppressWarnings("serial")
public final class DuplicateKeyException extends RuntimeException {
  private final Row row;

  DuplicateKeyException(Row row) {
    this.row = row;
  }

  /** One of the two. */
  public Row row() {
    return row;
  }
}
