package dev.loadline.app.internal.export;

import dev.loadline.app.internal.output.Text;
import dev.loadline.store.Column;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/**
 * Writes one sheet. Text is never a formula, and a value that a cell would round or shift is
 * written as text.
 */
final class WorkbookExport {

  private static final int MOST_ROWS = Worksheet.MAX_ROWS - 1;
  private static final int LONGEST_TEXT = 32_767;
  private static final int EXACT_DIGITS = 15;
  private static final int CELLS_HELD = 50_000;

  /** Excel takes 1900 for a leap year, so its earlier days are off by one. */
  private static final LocalDate FIRST_DAY = LocalDate.of(1900, 3, 1);

  /** What XML cannot hold or would change, and what Excel would take for such an escape. */
  private static final Pattern TO_ESCAPE =
      Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\\uFFFE\\uFFFF]|_(?=x\\p{XDigit}{4}_)");

  private final List<Column> columns;
  private final OutputStream out;
  private final Workbook book;
  private final Worksheet sheet;

  /** The row of the sheet that is being written. The header is 0. */
  private int line;

  WorkbookExport(List<Column> columns, OutputStream out) {
    this.columns = columns;
    this.out = out;
    book = new Workbook(out, "Loadline", null);
    book.setCompressionLevel(Deflater.BEST_SPEED);
    sheet = book.newWorksheet("Rows");
  }

  void write(Batches rows) throws IOException {
    if (columns.size() > Worksheet.MAX_COLS) {
      throw tooMany(Worksheet.MAX_COLS, "columns");
    }
    sheet.freezePane(0, 1);
    for (int id = 0; id < columns.size(); id++) {
      text(id, columns.get(id).name());
      sheet.style(0, id).bold().set();
      sheet.width(id, Math.clamp(columns.get(id).name().length() + 2L, 20, 60));
    }
    int linesHeld = Math.max(1, CELLS_HELD / columns.size());
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      if (batch.size() > MOST_ROWS - line) {
        throw tooMany(MOST_ROWS, "rows below its header");
      }
      for (int row = 0; row < batch.size(); row++) {
        line++;
        for (int id = 0; id < columns.size(); id++) {
          cell(id, batch.column(id).get(row));
        }
        if (line % linesHeld == 0) {
          sheet.flush();
        }
      }
    }
    book.finish();
    out.close();
  }

  private void cell(int id, @Nullable Object value) {
    switch (value) {
      case null -> {}
      case Boolean flag -> sheet.value(line, id, flag);
      case Integer number -> sheet.value(line, id, number);
      case Double number when Double.isFinite(number) -> sheet.value(line, id, number);
      case Long number when isExact(BigDecimal.valueOf(number)) -> sheet.value(line, id, number);
      case BigDecimal number when isExact(number) -> sheet.value(line, id, number);
      case LocalDate day when isInCalendar(day) -> {
        sheet.value(line, id, day);
        sheet.style(line, id).format("yyyy-mm-dd").set();
      }
      case LocalDateTime time
          when isInCalendar(time.toLocalDate())
              && time.equals(time.truncatedTo(ChronoUnit.MILLIS)) -> {
        sheet.value(line, id, time);
        sheet.style(line, id).format("yyyy-mm-dd hh:mm:ss").set();
      }
      case String text -> text(id, text);
      default -> text(id, Text.of(value));
    }
  }

  private void text(int id, String text) {
    if (text.length() > LONGEST_TEXT) {
      throw new ExportException(
          "Row %s has %s characters in column %s, and a workbook's cell holds %s. Leave that column out, or choose another format."
              .formatted(line, text.length(), columns.get(id).name(), LONGEST_TEXT));
    }
    String escaped =
        TO_ESCAPE.matcher(text).replaceAll(at -> "_x%04X_".formatted((int) at.group().charAt(0)));
    if (escaped.length() == escaped.strip().length()) {
      sheet.inlineString(line, id, escaped);
    } else {
      // Only rich text is marked as keeping its outer spaces.
      sheet.inlineString(line, id, RichText.builder().run(escaped).end().build());
    }
  }

  private static boolean isExact(BigDecimal number) {
    return number.precision() <= EXACT_DIGITS
        || (number.precision() - number.scale() <= EXACT_DIGITS
            && number.stripTrailingZeros().precision() <= EXACT_DIGITS);
  }

  private static boolean isInCalendar(LocalDate day) {
    return !day.isBefore(FIRST_DAY) && day.getYear() <= 9999;
  }

  private static ExportException tooMany(int most, String what) {
    return new ExportException(
        "A workbook holds %s %s, and the result has more. Narrow it, or choose another format."
            .formatted(most, what));
  }
}
