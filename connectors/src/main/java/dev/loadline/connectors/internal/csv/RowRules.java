package dev.loadline.connectors.internal.csv;

import dev.loadline.connectors.internal.files.MalformedFileException;
import dev.loadline.processor.command.ErrorCode;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * What a file's header and options say of its rows. Any thread may use it.
 *
 * @param fields how many of a row's cells are named
 * @param cellsInARow the fields, and the empty cells that trailing delimiters make
 * @param columns how wide the header is: the fields, and any unnamed columns after them
 */
record RowRules(CsvOptions options, HeaderRow header, int fields, int cellsInARow, int columns) {

  /** Whether the row is part of the footer, unless an ordinary row follows. */
  boolean mayBeFooter(CsvCells row) {
    return isRule(row)
        || (options.totalsRow() != TotalsPolicy.LOAD && fields > 1 && row.startsLikeTotals());
  }

  /** Whether it is like "Source: our books" under a row of totals. */
  boolean isNoteUnder(Deque<PieceScan.Held> footer, CsvCells row) {
    return !footer.isEmpty()
        && row.filled() == 1
        && footer.stream().anyMatch(held -> !isRule(held.cells()));
  }

  /** Among the rows of one column, dashes could as well be a value. */
  boolean isRule(CsvCells row) {
    return fields > 1 && row.isRule(fields);
  }

  /** Why the row is a bad one, or null if it is a record. */
  @Nullable String faultOf(CsvCells row, long line) {
    HeaderRow.Likeness likeness = header.likenessOf(row);
    if (likeness == HeaderRow.Likeness.OTHER_ORDER) {
      throw new MalformedFileException(
          ErrorCode.BAD_HEADER,
          line,
          "The header comes again with its columns in another order. Split the file here. If this row is data, set skipRows to pass the header, header: false and columns.");
    }
    if (!fits(row)) {
      return misfit(row);
    }
    return likeness == HeaderRow.Likeness.SAME_ORDER ? "it repeats the header" : null;
  }

  /**
   * Trailing delimiters must be the same in all rows. One more in a single row is what a stray
   * delimiter looks like when the last cell is empty, and one less is what a lost cell looks like.
   */
  private boolean fits(CsvCells row) {
    if (row.count() == cellsInARow) {
      return cellsInARow == fields || row.used() <= fields;
    }
    return row.count() == fields && row.used() == fields;
  }

  private String misfit(CsvCells row) {
    if (row.count() == columns && row.used() > fields) {
      return "it has a value in column %s, which has no name, so look for a stray delimiter, or give each column a name in columns"
          .formatted(row.used());
    }
    return "it has %s %s, and %s %s%s"
        .formatted(
            row.count(),
            row.count() == 1 ? "cell" : "cells",
            options.header() ? "the header has" : "columns lists",
            columns,
            cellsInARow == columns
                ? ""
                : ", after which other rows have " + (cellsInARow - columns) + " empty");
  }
}
