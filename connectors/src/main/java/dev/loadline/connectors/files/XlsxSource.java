package dev.loadline.connectors.files;

import dev.loadline.connectors.internal.csv.TotalsPolicy;
import dev.loadline.connectors.internal.files.FileFormat;
import dev.loadline.connectors.internal.xlsx.XlsxFormat;
import dev.loadline.processor.source.TextFormat;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds a source of Excel workbooks, of which it reads one sheet each. */
public final class XlsxSource extends FileSourceBuilder<XlsxSource> {

  private Optional<String> sheet = Optional.empty();
  private @Nullable Integer skipRows;
  private boolean header = true;
  private List<String> columns = List.of();
  private TotalsRow totalsRow = TotalsRow.REJECT;

  private XlsxSource(Path baseFolder, String pathPattern) {
    super(baseFolder, pathPattern);
  }

  /**
   * The files that match a pattern such as {@code data/{AsOfDate}/budget*.xlsx}.
   *
   * @param baseFolder where relative patterns, and the files that a command names, start
   */
  public static XlsxSource at(Path baseFolder, String pathPattern) {
    return new XlsxSource(baseFolder, pathPattern);
  }

  /** By default, the only one that is neither hidden nor empty. */
  public XlsxSource sheet(String name) {
    sheet = Optional.of(name);
    return this;
  }

  /** Skips so many rows, blank ones included, and looks for no other titles. */
  public XlsxSource skipRows(int rows) {
    skipRows = rows;
    return this;
  }

  /** As {@link CsvSource#header}. */
  public XlsxSource header(boolean header) {
    this.header = header;
    return this;
  }

  /** The columns' names from column A on, in place of the header's. */
  public XlsxSource columns(List<String> names) {
    columns = List.copyOf(names);
    return this;
  }

  /** {@link TotalsRow#REJECT} by default. */
  public XlsxSource totalsRow(TotalsRow totalsRow) {
    this.totalsRow = totalsRow;
    return this;
  }

  @Override
  XlsxSource self() {
    return this;
  }

  @Override
  FileFormat fileFormat(TextFormat format) {
    return new XlsxFormat(
        sheet, skipRows, header, columns, TotalsPolicy.valueOf(totalsRow.name()), format);
  }
}
