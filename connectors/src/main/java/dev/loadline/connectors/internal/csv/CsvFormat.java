package dev.loadline.connectors.internal.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.loadline.connectors.internal.files.FileFormat;
import dev.loadline.connectors.internal.files.FileInput;
import dev.loadline.connectors.internal.files.MalformedFileException;
import dev.loadline.connectors.internal.files.StrictReader;
import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.Records;
import dev.loadline.processor.source.TextFormat;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** RFC 4180 with a header row, any line ending, and the given characters. */
public record CsvFormat(char delimiter, char quote, Charset encoding, TextFormat format)
    implements FileFormat {

  public CsvFormat {
    checkSign("delimiter", delimiter);
    checkSign("quote", quote);
    if (delimiter == quote) {
      throw new IllegalArgumentException(
          "The delimiter and the quote are both " + shown(quote) + ". They must differ.");
    }
  }

  @Override
  public Content read(FileInput file, Function<Header, Records> open) throws IOException {
    try (InputStream bytes = file.open()) {
      return read(bytes, open);
    }
  }

  private Content read(InputStream bytes, Function<Header, Records> open) throws IOException {
    StrictReader text = StrictReader.of(bytes, encoding);
    Function<List<String>, Records> start =
        fields -> {
          Records records = open.apply(Header.of(fields).withFormat(format));
          text.note().ifPresent(records::note);
          return records;
        };
    RowHandler rows = new RowHandler(delimiter, start);
    try {
      // The handler builds no record, so asking for the first one reads the whole file.
      boolean unused =
          CsvReader.builder()
              .fieldSeparator(delimiter)
              .quoteCharacter(quote)
              .allowUnclosedQuote(false)
              .maxBufferSize(RowHandler.LONGEST_ROW)
              .build(rows, text)
              .iterator()
              .hasNext();
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CharacterCodingException) {
        throw new MalformedFileException(
            rows.line(),
            "The row has bytes that are not valid %s. Set encoding to the file's, such as windows-1252."
                .formatted(text.charset()));
      }
      throw Objects.requireNonNull(e.getCause());
    } catch (CsvParseException e) {
      throw explained(e, rows.line());
    }
    return rows.content();
  }

  /** FastCSV wraps what the handler throws, and tells its own complaints apart only by message. */
  private RuntimeException explained(CsvParseException e, long line) {
    if (e.getCause() instanceof RuntimeException thrown) {
      return thrown;
    }
    if (e.getCause() instanceof Error thrown) {
      throw thrown;
    }
    String complaint = String.valueOf(e.getMessage());
    if (complaint.startsWith("Unclosed")) {
      return new MalformedFileException(
          line, "A quote in this row is never closed. Close it, or see if the file was cut short.");
    }
    if (complaint.startsWith("Unexpected character")) {
      return new MalformedFileException(
          line,
          "A closing quote is followed by text, not by the delimiter %s. Double each quote inside a quoted cell, or set delimiter."
              .formatted(shown(delimiter)));
    }
    return complaint.startsWith("The maximum buffer size") ? RowHandler.tooLong(line) : e;
  }

  private static void checkSign(String option, char sign) {
    if (sign == '\r'
        || sign == '\n'
        || Character.isLetterOrDigit(sign)
        || Character.isSurrogate(sign)) {
      throw new IllegalArgumentException(
          "The %s cannot be %s. Use a character that is no letter, digit or line break."
              .formatted(option, shown(sign)));
    }
  }

  static String shown(char sign) {
    return Names.quote(String.valueOf(sign));
  }
}
