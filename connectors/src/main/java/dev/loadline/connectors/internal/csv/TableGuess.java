package dev.loadline.connectors.internal.csv;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.loadline.connectors.internal.csv.CsvSample.Row;
import dev.loadline.store.internal.value.Names;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Where the table is in a sample, if its delimiter is the right one, and how well that fits.
 *
 * @param titles the rows above the header
 * @param header for a file without one, the option's columns at the line where the rows begin
 * @param known how many of the header's names the topic asks for
 */
record TableGuess(char delimiter, List<Row> titles, Row header, List<Row> data, long known) {

  /** The better guess is the greater. */
  static final Comparator<TableGuess> BY_FIT =
      Comparator.comparingLong(TableGuess::known)
          .thenComparing(TableGuess::splits)
          .thenComparingDouble(TableGuess::fittingShare)
          .thenComparingInt(guess -> guess.header.used());

  private static final int MOST_TITLES = 100;
  private static final Pattern NUMBER_OR_DATE = Pattern.compile("[-+]?\\d[\\d.,:/ -]*");

  /**
   * The header is the row with the most names that are asked for or, if none has any, the first
   * that does not look like a title.
   *
   * @param sample has a row
   * @param asked squeezed names
   */
  static TableGuess withHeader(CsvSample sample, Set<String> asked, boolean mayHaveTitles) {
    List<Row> rows = sample.rows();
    int best = 0;
    long most = 0;
    int candidates = Math.min(rows.size(), 1 + (mayHaveTitles ? MOST_TITLES : 0));
    for (int i = 0; i < candidates && most < asked.size(); i++) {
      long known = countKnown(rows.get(i).cells(), asked);
      if (known > most) {
        best = i;
        most = known;
      }
    }
    if (most == 0 && mayHaveTitles) {
      best = headerByShape(rows);
    }
    return new TableGuess(
        sample.delimiter(),
        rows.subList(0, best),
        rows.get(best),
        rows.subList(best + 1, rows.size()),
        most);
  }

  static TableGuess withoutHeader(CsvSample sample, List<String> listed) {
    List<String> columns =
        listed.isEmpty()
            ? IntStream.rangeClosed(1, usualCells(sample.rows()))
                .mapToObj(n -> "column" + n)
                .toList()
            : listed;
    Row names = new Row(sample.rows().getFirst().line(), columns, columns.size());
    return new TableGuess(sample.delimiter(), List.of(), names, sample.rows(), 0);
  }

  static long countKnown(List<String> names, Set<String> asked) {
    return names.stream().map(Names::squeeze).filter(asked::contains).distinct().count();
  }

  /** Titles are much narrower than the rows, or stand apart, and a header holds no numbers. */
  private static int headerByShape(List<Row> rows) {
    int width = Math.min(usualCells(rows), rows.stream().mapToInt(Row::used).max().orElseThrow());
    int first = 0;
    while (first < rows.size() - 1
        && (rows.get(first).used() < width || isOneCell(rows.get(first), width))) {
      first++;
    }
    boolean apart = first > 0 && rows.get(first).line() > rows.get(first - 1).line() + 1;
    boolean titles =
        rows.stream()
            .limit(first)
            .allMatch(
                row ->
                    isOneCell(row, width)
                        || 2 * row.filled() <= width
                        || (apart && row.cells().size() < width));
    return titles && !hasNumberOrDate(rows.get(first)) ? first : 0;
  }

  /** Of two columns, the first may only lack a name. */
  private static boolean isOneCell(Row row, int width) {
    return row.filled() == 1 && width > 2;
  }

  private static int usualCells(List<Row> rows) {
    return rows.stream()
        .collect(groupingBy(row -> row.cells().size(), counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry::getKey))
        .orElseThrow()
        .getKey();
  }

  static boolean hasNumberOrDate(Row row) {
    return row.cells().stream().anyMatch(NUMBER_OR_DATE.asMatchPredicate());
  }

  boolean splits() {
    return header.cells().size() > 1;
  }

  double fittingShare() {
    int cells = cellsInARow();
    long fitting = data.stream().filter(row -> row.cells().size() == cells).count();
    return data.isEmpty() ? 1 : (double) fitting / data.size();
  }

  /** As many as the header has, unless most rows differ from it in their trailing delimiters. */
  int cellsInARow() {
    int own = header.cells().size();
    return data.stream()
        .filter(row -> row.cells().size() >= header.used())
        .filter(row -> row.cells().size() == own || row.used() <= header.used())
        .collect(groupingBy(row -> row.cells().size(), counting()))
        .entrySet()
        .stream()
        .max(
            Map.Entry.<Integer, Long>comparingByValue()
                .thenComparing(count -> count.getKey() == own)
                .thenComparing(Map.Entry::getKey))
        .map(Map.Entry::getKey)
        .orElse(own);
  }
}
