package dev.loadline.processor.trigger;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.store.Row;
import java.util.Optional;
import java.util.Set;

/**
 * Edits each row on its way into a table, to stamp a last-modified time, say. The edit is part of
 * the write, and fires nothing more. A row that differs from the stored one only in {@link
 * #columns} stays as it is stored, unless it brings values for them that alter what {@link
 * #onWrite} returns. To find that out, {@code onWrite} may also be given the stored row.
 */
public interface RowTrigger {

  /** The columns that it sets, which sources need not have. None is a key column. */
  Set<String> columns();

  /**
   * The row to write. Only its {@link #columns} are taken.
   *
   * @param before the row with this key as it was before the operation
   */
  Row onWrite(Optional<Row> before, Row incoming, OperationContext context);
}
