package dev.loadline.connectors.files;

import dev.loadline.connectors.internal.csv.CsvFormat;
import dev.loadline.connectors.internal.files.FileSource;
import dev.loadline.connectors.internal.files.PathPattern;
import dev.loadline.connectors.internal.files.Requirements;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.source.TextFormat;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * Builds a source of CSV files whose first row names the columns. A bad pattern or option is an
 * {@link IllegalArgumentException}, from {@link #build} at the latest.
 */
public final class CsvSource {

  private final Path baseFolder;
  private final PathPattern path;
  private char delimiter = ',';
  private char quote = '"';
  private Charset encoding = StandardCharsets.UTF_8;
  private TextFormat format = TextFormat.DEFAULT;
  private Requirements requirements = Requirements.NONE;

  private CsvSource(Path baseFolder, PathPattern path) {
    this.baseFolder = baseFolder;
    this.path = path;
  }

  /**
   * The files that match a pattern such as {@code data/{AsOfDate}/trades*.csv}.
   *
   * @param baseFolder where relative patterns, and the files that a command names, start
   */
  public static CsvSource at(Path baseFolder, String pathPattern) {
    return new CsvSource(baseFolder, PathPattern.parse(pathPattern));
  }

  /** A comma by default. */
  public CsvSource delimiter(char delimiter) {
    this.delimiter = delimiter;
    return this;
  }

  /** A double quote by default. */
  public CsvSource quote(char quote) {
    this.quote = quote;
    return this;
  }

  /** UTF-8 by default. A file's byte-order mark overrides it. */
  public CsvSource encoding(Charset encoding) {
    this.encoding = encoding;
    return this;
  }

  public CsvSource format(TextFormat format) {
    this.format = format;
    return this;
  }

  /** Adds to what is already required. */
  public CsvSource require(Require require) {
    this.requirements = requirements.and(require.requirements());
    return this;
  }

  public Source build() {
    return new FileSource(
        baseFolder, path, requirements, new CsvFormat(delimiter, quote, encoding, format));
  }
}
