package dev.loadline.connectors.internal.xlsx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.loadline.checkpoint.internal.fault.Causes;
import dev.loadline.connectors.internal.files.BadContentException;
import dev.loadline.connectors.internal.files.FileInput;
import dev.loadline.connectors.internal.files.ZipArchive;
import dev.loadline.store.internal.value.Names;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/**
 * A workbook that is whole and within the limits. The library that reads it checks neither.
 *
 * @param isCalculated false if its writer left the formulas for a spreadsheet to work out
 * @param sheetBytes the size of its largest part, unpacked
 */
record WorkbookFile(Path path, boolean hasStyles, boolean isCalculated, long sheetBytes) {

  private static final long MOST_HELD_BYTES = 256_000_000;
  private static final int MOST_INDEX_BYTES = 1 << 24;
  private static final Pattern UNCALCULATED = Pattern.compile("fullCalcOnLoad=.(1|true)");

  static WorkbookFile check(FileInput input) throws IOException {
    Path path = input.path();
    checkStart(path);
    try (ZipArchive zip = ZipArchive.open(path)) {
      boolean isWorkbook = false;
      boolean hasStyles = false;
      boolean isCalculated = true;
      long largest = 1;
      for (String name : zip.names()) {
        String part = name.toLowerCase(Locale.ROOT);
        if (part.matches(".*(sharedstrings|styles)\\.xml") && zip.sizeOf(name) > MOST_HELD_BYTES) {
          throw new BadContentException(
              "passes the limit of 256 MB for a workbook's different texts. Save the sheet as CSV.");
        }
        try (InputStream bytes = zip.read(name)) {
          if (part.matches("xl/workbook\\d*\\.xml")) {
            isWorkbook = true;
            isCalculated =
                !UNCALCULATED
                    .matcher(new String(bytes.readNBytes(MOST_INDEX_BYTES), ISO_8859_1))
                    .find();
          }
          bytes.transferTo(OutputStream.nullOutputStream());
        }
        hasStyles |= part.endsWith("styles.xml");
        largest = Math.max(largest, zip.sizeOf(name));
        input.progress(0);
      }
      if (!isWorkbook) {
        throw new BadContentException("is a zip archive, but no .xlsx workbook. Save it as one.");
      }
      return new WorkbookFile(path, hasStyles, isCalculated, largest);
    }
  }

  /** Without a name, it is the one sheet that is neither hidden nor empty. */
  SheetRows open(Optional<String> name) throws IOException {
    ReadableWorkbook book;
    try {
      book = new ReadableWorkbook(path.toFile(), new ReadingOptions(hasStyles, false));
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
    try {
      return new SheetRows(book, name.isPresent() ? named(book, name.get()) : only(book));
    } catch (IOException | RuntimeException e) {
      book.close();
      throw e instanceof BadContentException own ? own : unreadable(e);
    }
  }

  private static Sheet named(ReadableWorkbook book, String name) throws BadContentException {
    return book.getSheets()
        .filter(sheet -> Names.fold(sheet.getName()).equals(Names.fold(name)))
        .findFirst()
        .orElseThrow(
            () ->
                new BadContentException(
                    "has no sheet %s.%s"
                        .formatted(
                            Names.quote(name),
                            Names.hint(name, book.getSheets().map(Sheet::getName).toList()))));
  }

  private static Sheet only(ReadableWorkbook book) throws IOException {
    List<Sheet> filled = new ArrayList<>();
    for (Sheet sheet : book.getSheets().toList()) {
      try (Stream<Row> rows = sheet.openStream()) {
        if (sheet.getVisibility() == SheetVisibility.VISIBLE
            && rows.anyMatch(row -> SheetCells.used(row) > 0)) {
          filled.add(sheet);
        }
      }
    }
    if (filled.size() > 1) {
      throw new BadContentException(
          "has the sheets %s. Name one in the option sheet."
              .formatted(Names.list(filled.stream().map(Sheet::getName).toList())));
    }
    return filled.isEmpty() ? book.getFirstSheet() : filled.getFirst();
  }

  private static void checkStart(Path path) throws IOException {
    try (InputStream bytes = Files.newInputStream(path)) {
      String start = new String(bytes.readNBytes(2), ISO_8859_1);
      if (!start.equals("PK")) {
        throw new BadContentException(
            switch (start) {
              case "" ->
                  "is empty, not a workbook. Send the command again once the file is complete.";
              case "\u00d0\u00cf" ->
                  "is an old .xls workbook, or one with a password. Save it as .xlsx, with none.";
              default -> "is no .xlsx workbook. If it is text, read it with csv.";
            });
      }
    }
  }

  private static BadContentException unreadable(Exception cause) {
    String complaint = Objects.toString(Causes.root(cause).getMessage(), "it cannot be decoded");
    return new BadContentException(
        "is a workbook that cannot be read (%s). Save it again as an ordinary .xlsx."
            .formatted(Names.printable(Names.shortened(complaint))),
        cause);
  }

  /** One pass over a sheet. */
  static final class SheetRows implements Closeable {

    private final ReadableWorkbook book;
    private final Iterator<Row> rows;

    private SheetRows(ReadableWorkbook book, Sheet sheet) throws IOException {
      this.book = book;
      rows = sheet.openStream().iterator();
    }

    boolean countsFrom1904() {
      return book.isDate1904();
    }

    /** The next row that is not blank, or null at the end. */
    @Nullable Row next() throws BadContentException {
      try {
        while (rows.hasNext()) {
          Row row = rows.next();
          if (SheetCells.used(row) > 0) {
            return row;
          }
        }
        return null;
      } catch (RuntimeException e) {
        throw unreadable(e);
      }
    }

    @Override
    public void close() throws IOException {
      book.close();
    }
  }
}
