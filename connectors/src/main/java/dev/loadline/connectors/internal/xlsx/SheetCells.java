package dev.loadline.connectors.internal.xlsx;

import dev.loadline.store.internal.text.Spaces;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;

/** Reads what the cells of one workbook hold. For one thread at a time. */
final class SheetCells {

  /** A cell that has no value. The problem goes on from its column's name. */
  record Unfit(String problem) {}

  private static final int EXACT_DIGITS = 15;
  private static final long MILLIS_A_DAY = 86_400_000;

  /** The number of 29 February 1900, a day that only Excel has. */
  private static final int FALSE_LEAP_DAY = 60;

  private static final int DAYS_TO_YEAR_10000 = 2_958_466;
  private static final Pattern ERROR = Pattern.compile("#(N/A|[A-Z_/0]+[!?])");
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private final boolean countsFrom1904;
  private final boolean isCalculated;
  private final List<String> nullMarkers;
  private final Map<Integer, CellFormat> formats = new HashMap<>();

  SheetCells(boolean countsFrom1904, boolean isCalculated, List<String> nullMarkers) {
    this.countsFrom1904 = countsFrom1904;
    this.isCalculated = isCalculated;
    this.nullMarkers = nullMarkers;
  }

  /** How many cells the row has, up to the last one that is not blank. */
  static int used(Row row) {
    int used = row.getCellCount();
    while (used > 0 && isBlank(row.getCell(used - 1))) {
      used--;
    }
    return used;
  }

  static long filled(Row row) {
    return row.stream().filter(cell -> !isBlank(cell)).count();
  }

  static boolean isBlank(@Nullable Cell cell) {
    return cell == null || cell.getRawValue() == null || cell.getRawValue().isBlank();
  }

  /**
   * A {@link BigDecimal}, an {@link Unfit}, or else text, which is empty for no value. Dates and
   * times are text in ISO's form.
   */
  Object valueOf(Row row, int column) {
    Cell cell = column < row.getCellCount() ? row.getCell(column) : null;
    if (cell == null) {
      return "";
    }
    String raw = cell.getRawValue();
    boolean isFormula = cell.getType() == CellType.FORMULA;
    if (isFormula && (raw == null || (!isCalculated && (raw.isEmpty() || raw.equals("0"))))) {
      return new Unfit(
          "is a formula with no stored value. Open the workbook in a spreadsheet, and save it.");
    }
    if (cell.getType() == CellType.ERROR || (isFormula && ERROR.matcher(raw).matches())) {
      return nullMarkers.contains(raw)
          ? ""
          : new Unfit(
              "is the error %s. If that means no value, list it in nullMarkers."
                  .formatted(Names.quote(String.valueOf(raw))));
    }
    return switch (cell.getValue()) {
      case null -> "";
      case BigDecimal number -> number(number, formatOf(cell));
      case Object text -> trimmed(unescaped(text.toString()));
    };
  }

  /**
   * The same for a string column, or a name. A number keeps the zeros that its format puts first.
   */
  Object textOf(Row row, int column) {
    Object value = valueOf(row, column);
    if (value instanceof BigDecimal number) {
      String digits = number.toPlainString();
      boolean isCode = number.signum() >= 0 && number.scale() <= 0;
      int zeros = isCode ? formatOf(row.getCell(column)).leastDigits() - digits.length() : 0;
      return "0".repeat(Math.max(0, zeros)) + digits;
    }
    return value;
  }

  /** Whether the cell is a whole number that is shown with zeros in front. */
  boolean isCode(Row row, int column) {
    Cell cell = column < row.getCellCount() ? row.getCell(column) : null;
    return cell != null
        && cell.getValue() instanceof BigDecimal number
        && number.scale() == 0
        && formatOf(cell).leastDigits() > 1;
  }

  private CellFormat formatOf(Cell cell) {
    Integer id = cell.getDataFormatId();
    return id == null
        ? CellFormat.GENERAL
        : formats.computeIfAbsent(id, key -> CellFormat.of(id, cell.getDataFormatString()));
  }

  private Object number(BigDecimal stored, CellFormat format) {
    if (!Values.isModest(stored) || Double.isInfinite(stored.doubleValue())) {
      return new Unfit("is a number that is out of range.");
    }
    if (format.meaning() != CellFormat.Meaning.NUMBER) {
      return time(stored.doubleValue(), format.meaning());
    }
    // Excel writes a double with 17 digits, so that 0.1 may be 0.10000000000000001.
    BigDecimal number =
        stored.precision() > EXACT_DIGITS && stored.scale() != 0
            ? BigDecimal.valueOf(stored.doubleValue())
            : stored;
    BigDecimal shortest = number.scale() > 0 ? number.stripTrailingZeros() : number;
    return shortest.scale() < 0 ? shortest.setScale(0) : shortest;
  }

  private Object time(double days, CellFormat.Meaning meaning) {
    boolean isFalseDay =
        !countsFrom1904
            && meaning != CellFormat.Meaning.TIME
            && (days < 1 || (int) days == FALSE_LEAP_DAY);
    if (days < 0 || days >= DAYS_TO_YEAR_10000 || isFalseDay) {
      return new Unfit(
          "is formatted as a date or time, but holds %s, which is none.".formatted(days));
    }
    Duration since = Duration.ofMillis(Math.round(days * MILLIS_A_DAY));
    if (meaning == CellFormat.Meaning.TIME) {
      return String.format(
              Locale.ROOT,
              "%02d:%02d:%02d",
              since.toHours(),
              since.toMinutesPart(),
              since.toSecondsPart())
          + (since.toMillisPart() == 0
              ? ""
              : String.format(Locale.ROOT, ".%03d", since.toMillisPart()));
    }
    LocalDate origin =
        countsFrom1904
            ? LocalDate.of(1904, 1, 1)
            : LocalDate.of(1899, 12, days < FALSE_LEAP_DAY ? 31 : 30);
    LocalDateTime time = origin.atStartOfDay().plus(since);
    boolean isDay = meaning == CellFormat.Meaning.DATE && since.toMillis() % MILLIS_A_DAY == 0;
    return isDay ? time.toLocalDate().toString() : Values.text(time);
  }

  private static String unescaped(String text) {
    return text.contains("_x")
        ? ESCAPE
            .matcher(text)
            .replaceAll(
                code ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(code.group(1), 16))))
        : text;
  }

  private static String trimmed(String text) {
    char[] chars = text.toCharArray();
    int from = Spaces.skipLeading(chars, 0, chars.length);
    return text.substring(from, Spaces.skipTrailing(chars, from, chars.length));
  }
}
