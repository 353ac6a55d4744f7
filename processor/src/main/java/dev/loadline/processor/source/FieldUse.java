package dev.loadline.processor.source;

import dev.loadline.store.ColumnType;
import java.util.Optional;

/**
 * What a topic does with one of a source's fields.
 *
 * @param read whether anything may read it. If not, the source need give it no cell.
 * @param required whether a record must have it, if only as a null
 * @param type the type of the columns that it fills; empty if it fills none, or their types differ
 */
public record FieldUse(boolean read, boolean required, Optional<ColumnType> type) {

  /** The field is read as the source gives it, and may be absent. */
  public static final FieldUse ANY = new FieldUse(true, false, Optional.empty());
}
