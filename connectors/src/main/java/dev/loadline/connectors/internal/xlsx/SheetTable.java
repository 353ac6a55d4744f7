package dev.loadline.connectors.internal.xlsx;

import dev.loadline.connectors.internal.csv.HeaderSearch;
import dev.loadline.connectors.internal.csv.TotalsLabel;
import dev.loadline.connectors.internal.csv.TotalsPolicy;
import dev.loadline.connectors.internal.files.FileInput;
import dev.loadline.processor.source.FieldUse;
import dev.loadline.processor.source.Records;
import dev.loadline.store.ColumnType;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.dhatim.fastexcel.reader.Row;

/** One pass over the table on a sheet: first its header, then its rows. */
final class SheetTable {

  /** About what a cell takes in a sheet's XML, which is all that progress has to go by. */
  private static final int CELL_BYTES = 40;

  private static final int ROWS_A_REPORT = 1024;

  private final XlsxFormat options;
  private final WorkbookFile file;
  private final WorkbookFile.SheetRows rest;
  private final SheetCells cells;
  private final Deque<Row> ahead = new ArrayDeque<>();
  private final HeaderSearch.Start start;
  private final List<String> fields;

  /** Reads as far as it must to find the header. */
  SheetTable(XlsxFormat options, WorkbookFile file, WorkbookFile.SheetRows rows, FileInput input)
      throws IOException {
    this.options = options;
    this.file = file;
    rest = rows;
    cells =
        new SheetCells(rows.countsFrom1904(), file.isCalculated(), options.format().nullMarkers());
    Integer skipped = options.skipRows();
    SortedMap<Long, List<String>> sample = new TreeMap<>();
    for (Row row; ahead.size() < HeaderSearch.MOST_ROWS && (row = rows.next()) != null; ) {
      if (skipped == null || row.getRowNum() > skipped) {
        ahead.add(row);
        sample.put((long) row.getRowNum(), texts(row));
      }
    }
    start =
        sample.isEmpty()
            ? new HeaderSearch.Start(0, options.columns(), List.of())
            : new HeaderSearch(
                    input.askedFields(), skipped == null, options.header(), options.columns())
                .among(sample);
    fields = options.columns().isEmpty() ? start.names() : options.columns();
    ahead.removeIf(row -> options.header() && row.getRowNum() <= start.line());
  }

  List<String> fields() {
    return fields;
  }

  /** Gives the rows, and says how many there were, bad ones included. */
  long readInto(Records records, DoubleConsumer progress) throws IOException {
    start.notes().forEach(records::note);
    FieldUse[] uses =
        IntStream.range(0, fields.size()).mapToObj(records::use).toArray(FieldUse[]::new);
    Deque<Row> footer = new ArrayDeque<>();
    long count = 0;
    for (Row row; (row = ahead.isEmpty() ? rest.next() : ahead.remove()) != null; ) {
      boolean isNote = !footer.isEmpty() && SheetCells.filled(row) == 1;
      footer.add(row);
      int kept = isNote || isLikeTotals(row) ? TotalsLabel.LONGEST_FOOTER : 0;
      while (footer.size() > kept) {
        give(footer.remove(), uses, records);
      }
      if (++count % ROWS_A_REPORT == 0) {
        progress.accept(
            Math.min(1, (double) count * fields.size() * CELL_BYTES / file.sheetBytes()));
      }
    }
    for (Row totals : footer) {
      if (options.totalsRow() == TotalsPolicy.SKIP) {
        records.note("Skipped the totals on line %s.".formatted(totals.getRowNum()));
        count--;
      } else {
        giveCells(totals, uses, records);
        records.reject(totals.getRowNum(), TotalsLabel.FAULT);
      }
    }
    return count;
  }

  private boolean isLikeTotals(Row row) {
    int first = 0;
    while (SheetCells.isBlank(row.getCell(first))) {
      first++;
    }
    return options.totalsRow() != TotalsPolicy.LOAD
        && fields.size() > 1
        && row.getCell(first).getValue() instanceof String label
        && TotalsLabel.matches(label.strip());
  }

  private void give(Row row, FieldUse[] uses, Records records) {
    giveCells(row, uses, records);
    int used = SheetCells.used(row);
    if (used > fields.size()) {
      records.reject(
          row.getRowNum(),
          "it has a value in %s, whose column has no name"
              .formatted(row.getCell(used - 1).getAddress()));
    } else if (repeatsHeader(row, used)) {
      records.reject(row.getRowNum(), "it repeats the header");
    } else {
      records.endRecord(row.getRowNum());
    }
  }

  private boolean repeatsHeader(Row row, int used) {
    List<String> names = start.names();
    return used > 1
        && used == names.size()
        && names.getLast().equals(row.getCell(used - 1).getRawValue())
        && texts(row).equals(names);
  }

  private void giveCells(Row row, FieldUse[] uses, Records records) {
    for (int field = 0; field < uses.length; field++) {
      if (!uses[field].read()) {
        continue;
      }
      ColumnType type = uses[field].type().orElse(null);
      boolean asText =
          ColumnType.STRING.equals(type)
              || ColumnType.BOOLEAN.equals(type)
              || ColumnType.DOUBLE_ARRAY.equals(type)
              || cells.isCode(row, field);
      switch (asText ? cells.textOf(row, field) : cells.valueOf(row, field)) {
        case String text -> records.text(field, text.toCharArray(), 0, text.length(), false);
        case SheetCells.Unfit(String problem) -> records.unfit(field, problem);
        case Object number -> records.value(field, number);
      }
    }
  }

  private List<String> texts(Row row) {
    return IntStream.range(0, SheetCells.used(row))
        .mapToObj(column -> cells.textOf(row, column) instanceof String text ? text : "")
        .toList();
  }
}
