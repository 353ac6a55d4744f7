package dev.loadline.connectors.internal.csv;

import dev.loadline.connectors.internal.csv.CsvSample.Row;
import dev.loadline.connectors.internal.files.MalformedFileException;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;

/** Finds the header among the first rows of a table, be they a text file's or a sheet's. */
public final class HeaderSearch {

  /** How many rows it wants to see. */
  public static final int MOST_ROWS = CsvSample.MOST_ROWS;

  /**
   * Where a table begins.
   *
   * @param line that of the header or, without one, of the first row
   * @param names as the header has them, or the topic's for a table without one
   * @param notes what was assumed
   */
  public record Start(long line, List<String> names, List<String> notes) {}

  final Set<String> asked;
  private final boolean mayHaveTitles;
  private final boolean hasHeader;
  private final List<String> columns;

  /** {@code asked} has the names that the topic takes, and {@code columns} those that it gives. */
  public HeaderSearch(
      Collection<String> asked, boolean mayHaveTitles, boolean hasHeader, List<String> columns) {
    this.asked =
        asked.stream().map(Names::squeeze).filter(n -> !n.isEmpty()).collect(Collectors.toSet());
    this.mayHaveTitles = mayHaveTitles;
    this.hasHeader = hasHeader;
    this.columns = columns;
  }

  /**
   * For rows that come in cells, by line. There is one at least, and each ends in a filled cell.
   */
  public Start among(SortedMap<Long, List<String>> cellsByLine) {
    int width = cellsByLine.values().stream().mapToInt(List::size).max().orElseThrow();
    List<Row> rows = new ArrayList<>();
    cellsByLine.forEach(
        (line, cells) -> {
          List<String> padded = new ArrayList<>(cells);
          padded.addAll(Collections.nCopies(hasHeader ? 0 : width - cells.size(), ""));
          rows.add(new Row(line, padded, cells.size()));
        });
    TableGuess guess = guess(new CsvSample(',', rows));
    return new Start(guess.header().line(), guess.header().cells(), check(guess));
  }

  TableGuess guess(CsvSample sample) {
    return hasHeader
        ? TableGuess.withHeader(sample, asked, mayHaveTitles)
        : TableGuess.withoutHeader(sample, columns);
  }

  /** Fails if a row of data may be lost by the guess. Otherwise it gives what was assumed. */
  List<String> check(TableGuess guess) {
    checkTitles(guess);
    checkReplacedHeader(guess);
    List<String> notes = new ArrayList<>();
    if (!guess.titles().isEmpty()) {
      notes.add(
          "Took line %s for the header, and skipped what is above it."
              .formatted(guess.header().line()));
    }
    if (replacesUnknownHeader(guess)) {
      notes.add(
          "Took line %s for a header, whose names columns replaces. If it is data, set header: false."
              .formatted(guess.header().line()));
    }
    return notes;
  }

  /** A line that could be a row of the table is not skipped unasked. */
  private void checkTitles(TableGuess guess) {
    for (Row title : guess.titles()) {
      if (couldBeInTheTable(title, guess.header()) && !title.cells().getFirst().startsWith("#")) {
        throw badHeader(
            title,
            "The header seems to be on line %s, but this line looks like part of a table too. If the lines above the header hold no data, set skipRows: %s."
                .formatted(guess.header().line(), guess.header().line() - 1));
      }
    }
  }

  private boolean couldBeInTheTable(Row title, Row header) {
    boolean full = title.filled() >= Math.max(2, header.filled());
    boolean mostlyFull = title.filled() > Math.max(2, header.filled() / 2);
    return (full && title.used() <= header.cells().size())
        || (mostlyFull && title.cells().size() == header.cells().size())
        || TableGuess.countKnown(title.cells(), asked) > 1;
  }

  /** With {@code columns}, no missing name would show that a row was taken for the header. */
  private void checkReplacedHeader(TableGuess guess) {
    if (replacesUnknownHeader(guess) && TableGuess.hasNumberOrDate(guess.header())) {
      throw badHeader(
          guess.header(),
          "This line would be the header that columns replaces, but it looks like data. Set header: false and, if it is no data, skipRows: %s."
              .formatted(guess.header().line()));
    }
  }

  private boolean replacesUnknownHeader(TableGuess guess) {
    return hasHeader && !columns.isEmpty() && guess.known() == 0;
  }

  static MalformedFileException badHeader(Row row, String message) {
    return new MalformedFileException(ErrorCode.BAD_HEADER, row.line(), message);
  }
}
