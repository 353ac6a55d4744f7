package dev.loadline.connectors.internal.csv;

import dev.loadline.connectors.internal.files.FileText;
import dev.loadline.connectors.internal.files.MalformedFileException;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.internal.ingest.split.SourceBatch;
import dev.loadline.processor.internal.ingest.split.SplitReader;
import dev.loadline.processor.source.Records;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One pass over a file whose layout is known: first its header, then its rows. */
final class TableScanner {

  private final FileText file;
  private final PieceReader pieces;
  private final CsvOptions options;
  private final CsvSyntax syntax;
  private final List<String> fields;
  private final RowRules rules;
  private RowScanner rows;

  /** Reads as far as the first row. */
  TableScanner(FileText file, CsvOptions options, CsvLayout layout, int pieceBytes)
      throws IOException {
    this.file = file;
    this.options = options;
    syntax = layout.syntax();
    pieces = new PieceReader(file.utf8(), pieceBytes);
    rows = new RowScanner(pieces.next(), syntax, 1);
    while (!rows.skipTo(layout.firstLine()) && readMore()) {}
    int spare = layout.spareCells();
    if (options.header() && next(false)) {
      CsvCells cells = rows.cells();
      List<String> names = cells.texts().subList(0, cells.used());
      check(names);
      fields = options.columns().isEmpty() ? names : options.columns();
      int cellsInARow = Math.max(fields.size(), cells.count() + spare);
      int columns = spare == 0 ? cellsInARow : fields.size();
      rules = new RowRules(options, new HeaderRow(names), fields.size(), cellsInARow, columns);
    } else {
      fields = options.header() ? options.columns() : layout.columns();
      int size = fields.size();
      rules = new RowRules(options, new HeaderRow(List.of()), size, size + spare, size);
    }
  }

  /** Columns without a name at the header's end are left out. An empty file has no fields. */
  List<String> fields() {
    return fields;
  }

  /** Gives the rows, and says how many there were, bad ones included. */
  long readInto(Records records) throws IOException {
    if (options.header() && next(fields.size() == 1)) {
      if (rows.cells().isRule(fields.size())) {
        records.note("Skipped the rule on line " + rows.line() + ".");
      } else {
        rows.unread();
      }
    }
    int[] read = IntStream.range(0, fields.size()).filter(f -> records.use(f).read()).toArray();
    CsvSplits splits = new CsvSplits(file, rows, pieces, syntax, rules, read);
    long count = SplitReader.read(splits, records);
    SourceBatch totals = new SourceBatch(fields.size(), 0);
    for (PieceScan.Held row : splits.footer()) {
      boolean rule = rules.isRule(row.cells());
      if (rule || options.totalsRow() == TotalsPolicy.SKIP) {
        records.note("Skipped the %s on line %s.".formatted(rule ? "rule" : "totals", row.line()));
      } else {
        totals.reject(row.line(), TotalsLabel.FAULT, row.written());
      }
    }
    return count + SplitReader.read(totals, records);
  }

  /** Skips blank rows. */
  private boolean next(boolean oneColumn) throws IOException {
    do {
      while (rows.next()) {
        if (!rows.cells().isBlank(oneColumn)) {
          return true;
        }
      }
    } while (readMore());
    return false;
  }

  /** Goes on with what the scanner has left, and at least as much again. */
  private boolean readMore() throws IOException {
    if (rows.isUndecodable()) {
      throw file.undecodable();
    }
    if (rows.atEnd()) {
      return false;
    }
    List<TextPiece> text = new ArrayList<>(List.of(rows.rest()));
    int wanted = TextPiece.growthAfter(text.getFirst().length());
    do {
      text.add(pieces.next());
      wanted -= text.getLast().length();
    } while (wanted > 0 && !text.getLast().isLast());
    rows = new RowScanner(TextPiece.join(text), syntax, rows.nextLine());
    return true;
  }

  private void check(List<String> names) {
    int listed = options.columns().size();
    if (listed > 0 && (listed < names.size() || listed > rows.cells().count())) {
      throw new MalformedFileException(
          ErrorCode.BAD_HEADER,
          rows.line(),
          "The header has %s columns, but columns lists %s. List a name for each."
              .formatted(names.size(), listed));
    }
  }
}
