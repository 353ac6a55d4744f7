package dev.loadline.connectors.internal.xlsx;

import dev.loadline.connectors.internal.csv.TotalsPolicy;
import dev.loadline.connectors.internal.files.FileFormat;
import dev.loadline.connectors.internal.files.FileInput;
import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.Records;
import dev.loadline.processor.source.TextFormat;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One sheet of a workbook, whose row numbers stand for lines. The options are those of CSV.
 *
 * @param skipRows null if titles are to be found by their looks
 */
public record XlsxFormat(
    Optional<String> sheet,
    @Nullable Integer skipRows,
    boolean header,
    List<String> columns,
    TotalsPolicy totalsRow,
    TextFormat format)
    implements FileFormat {

  public XlsxFormat {
    if (skipRows != null && skipRows < 0) {
      throw new IllegalArgumentException("skipRows is 0 or more, not " + skipRows + ".");
    }
  }

  @Override
  public Content read(FileInput input, Function<Header, Records> open) throws IOException {
    WorkbookFile file = WorkbookFile.check(input);
    try (WorkbookFile.SheetRows rows = file.open(sheet)) {
      SheetTable table = new SheetTable(this, file, rows, input);
      // Text in a cell was typed by somebody, who may have meant 1.234 either way.
      Records records =
          open.apply(
              Header.of(table.fields())
                  .withFormat(format.withDoubtfulPoint())
                  .withLookAhead(again -> readAgain(file, input, again)));
      return new Content(records, table.readInto(records, input::progress));
    }
  }

  @Override
  public boolean isText() {
    return false;
  }

  /** A workbook names its own encoding. */
  @Override
  public FileFormat withEncoding(Charset encoding) {
    return this;
  }

  private void readAgain(WorkbookFile file, FileInput input, Records records) throws IOException {
    try (WorkbookFile.SheetRows rows = file.open(sheet)) {
      new SheetTable(this, file, rows, input).readInto(records, share -> {});
    }
  }
}
