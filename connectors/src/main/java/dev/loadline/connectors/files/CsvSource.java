package dev.loadline.connectors.files;

import dev.loadline.connectors.internal.csv.CsvFormat;
import dev.loadline.connectors.internal.csv.CsvOptions;
import dev.loadline.connectors.internal.csv.TotalsPolicy;
import dev.loadline.connectors.internal.files.FileFormat;
import dev.loadline.connectors.internal.files.ZipEntries;
import dev.loadline.processor.source.TextFormat;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a source of CSV or TSV files. What is not set here is taken from each file. */
public final class CsvSource extends FileSourceBuilder<CsvSource> {

  private @Nullable Character delimiter;
  private @Nullable Character quote = '"';
  private boolean quoteIsAssumed = true;
  private @Nullable Character escape;
  private @Nullable Character comment;
  private boolean trim = true;
  private Charset encoding = StandardCharsets.UTF_8;
  private @Nullable Integer skipRows;
  private boolean header = true;
  private List<String> columns = List.of();
  private TotalsRow totalsRow = TotalsRow.REJECT;

  private CsvSource(Path baseFolder, String pathPattern) {
    super(baseFolder, pathPattern);
  }

  /**
   * The files that match a pattern such as {@code data/{AsOfDate}/trades*.csv}.
   *
   * @param baseFolder where relative patterns, and the files that a command names, start
   */
  public static CsvSource at(Path baseFolder, String pathPattern) {
    return new CsvSource(baseFolder, pathPattern);
  }

  /** By default, whichever of comma, semicolon, tab and pipe the file has. */
  public CsvSource delimiter(char delimiter) {
    this.delimiter = delimiter;
    return this;
  }

  /**
   * A double quote by default. Unless it is set, what could as well be ditto marks fails a file.
   */
  public CsvSource quote(char quote) {
    this.quote = quote;
    quoteIsAssumed = false;
    return this;
  }

  /** Makes quotes plain text. */
  public CsvSource withoutQuotes() {
    this.quote = null;
    return this;
  }

  /** Makes plain text of a quote, a delimiter, a line break or itself. None by default. */
  public CsvSource escape(char escape) {
    this.escape = escape;
    return this;
  }

  /** Skips the lines that begin with this. */
  public CsvSource comment(char comment) {
    this.comment = comment;
    return this;
  }

  /** Whether cells without quotes lose the spaces around them, as they do by default. */
  public CsvSource trim(boolean trim) {
    this.trim = trim;
    return this;
  }

  /** Skips so many lines, blank ones included, and looks for no other titles. */
  public CsvSource skipRows(int lines) {
    this.skipRows = lines;
    return this;
  }

  /**
   * Whether files have a header, as they do by default. Without one, their names are the {@link
   * #columns}, or else column1, column2 and so on.
   */
  public CsvSource header(boolean header) {
    this.header = header;
    return this;
  }

  /** The columns' names in the files' order, in place of the header's. */
  public CsvSource columns(List<String> names) {
    this.columns = List.copyOf(names);
    return this;
  }

  /** UTF-8 by default. A byte-order mark overrides it. */
  public CsvSource encoding(Charset encoding) {
    this.encoding = encoding;
    return this;
  }

  /** {@link TotalsRow#REJECT} by default. */
  public CsvSource totalsRow(TotalsRow totalsRow) {
    this.totalsRow = totalsRow;
    return this;
  }

  /** Of a zip archive, reads only the files with these names, which may have wildcards. */
  public CsvSource entries(List<String> names) {
    entries = new ZipEntries(names);
    return this;
  }

  @Override
  CsvSource self() {
    return this;
  }

  @Override
  FileFormat fileFormat(TextFormat format) {
    return new CsvFormat(
        new CsvOptions(
            delimiter,
            quote,
            quoteIsAssumed,
            escape,
            comment,
            trim,
            encoding,
            skipRows,
            header,
            columns,
            TotalsPolicy.valueOf(totalsRow.name()),
            format));
  }
}
