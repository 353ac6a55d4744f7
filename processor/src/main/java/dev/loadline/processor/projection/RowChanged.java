package dev.loadline.processor.projection;

import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One change to one row. Rows have the table's present columns, so one that was added after the
 * change is null.
 *
 * @param order its place among the operation's changes, from 1
 * @param before the whole old row of an update or a delete
 * @param after the whole new row; null for a delete
 * @param topic the topic that made the change, if one did
 * @param trigger the trigger that made it, if one did
 */
public record RowChanged(
    PublishedOperation operation,
    long sequence,
    long order,
    Table table,
    Kind kind,
    @Nullable Row before,
    @Nullable Row after,
    @Nullable String topic,
    @Nullable String trigger)
    implements ChangeEvent {

  /** What happened to the row. */
  public enum Kind {
    CREATE,
    UPDATE,
    DELETE,
    /** Nothing: it is one of the rows of a restated table. */
    READ
  }

  /** The new row, or the old one of a delete. Either has the key. */
  public Row row() {
    return after != null ? after : Objects.requireNonNull(before);
  }
}
