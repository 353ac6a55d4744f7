package dev.loadline.processor.internal.fetch;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.text.AmbiguousValueException;
import dev.loadline.processor.internal.text.CellParser;
import dev.loadline.store.internal.codec.RowBuilder;
import dev.loadline.store.internal.value.BadValueException;
import org.jspecify.annotations.Nullable;

/**
 * Gets one column's cell from a record.
 *
 * @param field its place in the header, or {@link #NO_FIELD}
 * @param fill the encoded cell for a record that lacks it
 * @param mayLack whether a record may lack it with no fill, and then has a null
 */
@SuppressWarnings("ArrayRecordComponent")
record ColumnReader(
    String name, int id, int field, CellParser parser, byte @Nullable [] fill, boolean mayLack) {

  static final int NO_FIELD = -1;

  /** Whether no record of this source can give the column a value. */
  boolean isMissing() {
    return field == NO_FIELD && fill == null;
  }

  /**
   * Throws a {@link BadRow} if the cell is wrong, or absent where it must not be, and a {@link
   * LoadException} with no place yet if it is ambiguous.
   */
  void read(RecordCells record, RowBuilder row) {
    if (field != NO_FIELD && record.has(field)) {
      BadRow fault = record.fault(field, name);
      if (fault != null) {
        throw fault;
      }
      try {
        record.write(field, parser, row.cell(id));
      } catch (AmbiguousValueException e) {
        String message = "%s %s. Nothing was loaded.".formatted(name, e.getMessage());
        throw new LoadException(
            LoadError.of(ErrorCode.AMBIGUOUS_VALUE, message).inCell(name, e.value()));
      } catch (BadValueException e) {
        throw BadRow.inCell(name, e);
      }
    } else if (fill != null) {
      row.restore(id, fill);
    } else if (!mayLack) {
      throw BadRow.lacking(
          name, "is missing. To leave it empty, write null or list it in optionalColumns.");
    }
  }
}
