package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.expression.BadRow;
import dev.loadline.processor.internal.expression.ParsedColumn;
import dev.loadline.processor.internal.expression.RowErrors;
import dev.loadline.processor.internal.ingest.split.SourceColumn;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import dev.loadline.store.internal.text.AmbiguousValueException;
import dev.loadline.store.internal.text.CellParser;
import dev.loadline.store.internal.text.UnsettledException;
import dev.loadline.store.internal.type.BadValueException;
import org.jspecify.annotations.Nullable;

/**
 * Gets one column's values from records.
 *
 * @param field its place in the header, or {@link #NO_FIELD}
 * @param fill the value for a record that lacks it
 * @param mayLack whether a record may lack it with no fill, and then has a null
 */
record ColumnReader(
    String name,
    ColumnType type,
    int field,
    CellParser parser,
    @Nullable Object fill,
    boolean mayLack) {

  static final int NO_FIELD = -1;

  /** The fill of a column that takes each record's number in its source. */
  static final Object RECORD_NUMBER = new Object();

  /** Room for a vector's quick copy of its last text. */
  private static final int SPARE_BYTES = 16;

  /** Whether no record of this source can give the column a value. */
  boolean isMissing() {
    return field == NO_FIELD && fill == null;
  }

  /**
   * A wrong cell, or one that is absent where it must not be, has a {@link BadRow}. An ambiguous
   * one has a {@link LoadException} with no place yet.
   *
   * @param bad records whose cells are not to be read, so that no spelling is learnt from them
   */
  ParsedColumn read(RecordSlice records, RowErrors bad) {
    int size = records.size();
    RowErrors errors = new RowErrors();
    if (RECORD_NUMBER.equals(fill)) {
      return new ParsedColumn(numbers(records), errors);
    }
    if (field == NO_FIELD) {
      for (int row = 0; row < size && isMissing() && !mayLack; row++) {
        errors.add(row, missing());
      }
      return new ParsedColumn(Vector.constant(type, fill, size), errors);
    }
    SourceColumn cells = records.batch().column(field);
    int from = records.from();
    if (cells.isTyped(from, from + size) && cells.typed().type().equals(type)) {
      Vector typed = cells.typed();
      return new ParsedColumn(
          typed.size() == size ? typed : typed.slice(from, from + size), errors);
    }
    Vector values = new Vector(type, size, expectedBytes(cells, from, size));
    CellParser own = records.isLive() || textless(cells) ? parser : parser.frozen();
    for (int row = 0, plainEnd = 0; row < size; row++) {
      plainEnd = row < plainEnd ? plainEnd : endOfPlainTexts(records, row, bad);
      if (row < plainEnd) {
        row =
            own.parseCommon(cells.bytes(), cells.spans(), from + row, from + plainEnd, values)
                - from;
        if (row == size) {
          break;
        }
      }
      try {
        if (bad.has(row)) {
          values.addNull();
        } else if (cells.isText(from + row)) {
          long span = cells.spans()[from + row];
          boolean quoted = cells.kind(from + row) == SourceColumn.QUOTED;
          own.parse(cells.bytes(), Vector.start(span), Vector.end(span), quoted, values);
        } else {
          convert(cells, from + row, values);
        }
      } catch (UnsettledException e) {
        throw new UnsettledRecord(from + row);
      } catch (BadValueException | BadRow e) {
        errors.add(row, explained(e));
        values.addNull();
      }
    }
    return new ParsedColumn(values, errors);
  }

  private Vector numbers(RecordSlice records) {
    int[] all = records.batch().numbersInSource();
    Vector numbers = new Vector(type, records.size());
    for (int row = 0; row < records.size(); row++) {
      numbers.integer(all[records.from() + row]);
    }
    return numbers;
  }

  /** The first record from this one on that is bad, or whose cell is no text or a null marker. */
  private int endOfPlainTexts(RecordSlice records, int first, RowErrors bad) {
    SourceColumn cells = records.batch().column(field);
    int from = records.from();
    if (bad.isEmpty() && !parser.hasNullMarkers()) {
      return cells.endOfTexts(from + first, from + records.size()) - from;
    }
    int row = first;
    while (row < records.size()
        && cells.isText(from + row)
        && !bad.has(row)
        && !parser.isNullMarker(cells.bytes(), cells.spans()[from + row])) {
      row++;
    }
    return row;
  }

  /** The sorter keeps the vector, spare room and all. Arrays tend to be as long as the first. */
  private int expectedBytes(SourceColumn cells, int from, int size) {
    VectorForm form = VectorForm.of(type);
    long bytes = form.hasBytes() ? cells.textBytes(from, from + size) : 0;
    if (form == VectorForm.ARRAY && cells.isText(from)) {
      long elements = 1;
      for (int at = Vector.start(cells.spans()[from]); at < Vector.end(cells.spans()[from]); at++) {
        elements += cells.bytes()[at] == ';' || cells.bytes()[at] == ',' ? 1 : 0;
      }
      bytes = Math.min(Double.BYTES * elements * size, Double.BYTES * bytes);
    }
    return Math.toIntExact(bytes + SPARE_BYTES);
  }

  private static boolean textless(SourceColumn cells) {
    return cells.spans().length == 0;
  }

  private void convert(SourceColumn cells, int row, Vector values) {
    byte kind = cells.kind(row);
    if (kind == SourceColumn.TYPED && cells.typed().type().equals(type)) {
      values.addFrom(cells.typed(), row);
    } else if (kind == SourceColumn.UNFIT) {
      throw BadRow.lacking(name, cells.problem(row));
    } else if (kind != SourceColumn.ABSENT) {
      values.value(cells.get(row));
    } else if (fill != null || mayLack) {
      values.value(fill);
    } else {
      throw missing();
    }
  }

  private RuntimeException explained(RuntimeException fault) {
    if (fault instanceof AmbiguousValueException e) {
      String message = "%s %s. Nothing was loaded.".formatted(name, e.getMessage());
      return new LoadException(
          LoadError.of(ErrorCode.AMBIGUOUS_VALUE, message).inCell(name, e.value()));
    }
    return fault instanceof BadValueException e ? BadRow.inCell(name, e) : fault;
  }

  private BadRow missing() {
    return BadRow.lacking(
        name, "is missing. To leave it empty, write null or list it in optionalColumns.");
  }
}
