package dev.loadline.connectors.internal.csv;

import dev.loadline.connectors.internal.files.FileFormat;
import dev.loadline.connectors.internal.files.FileInput;
import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.Records;
import dev.loadline.processor.source.TextFormat;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;

/**
 * Delimited text, in the dialect that the options and each file's start show.
 *
 * @param bufferSize in characters; it grows to hold the longest row
 */
public record CsvFormat(CsvOptions options, int bufferSize) implements FileFormat {

  public CsvFormat(CsvOptions options) {
    this(options, 64 * 1024);
  }

  @Override
  public Content read(FileInput file, Function<Header, Records> open) throws IOException {
    Layout layout = sniff(file);
    try (InputStream bytes = file.open()) {
      FileText text = text(bytes);
      TableScanner table = new TableScanner(text, options, layout, bufferSize);
      Records records =
          open.apply(
              Header.of(table.fields())
                  .withFormat(format(layout))
                  .withLookAhead(survey -> readAgain(file, layout, survey)));
      layout.notes().forEach(records::note);
      long count = table.readInto(records);
      text.note().ifPresent(records::note);
      return new Content(records, count);
    }
  }

  private Layout sniff(FileInput file) throws IOException {
    try (InputStream bytes = file.peek()) {
      FileText text = text(bytes);
      return Sniffer.layoutOf(text.reader(), options, file.askedFields());
    }
  }

  private void readAgain(FileInput file, Layout layout, Records records) throws IOException {
    try (InputStream bytes = file.peek()) {
      new TableScanner(text(bytes), options, layout, bufferSize).readInto(records);
    }
  }

  private FileText text(InputStream bytes) throws IOException {
    return FileText.of(bytes, options.encoding(), 4 * bufferSize);
  }

  /** Those who write decimal commas choose another delimiter. */
  private TextFormat format(Layout layout) {
    TextFormat format = options.format();
    return layout.syntax().delimiter() == ',' || format.decimalMark().isPresent()
        ? format
        : format.withDoubtfulPoint();
  }
}
