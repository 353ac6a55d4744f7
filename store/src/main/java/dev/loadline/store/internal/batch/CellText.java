package dev.loadline.store.internal.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.value.Values;
import java.time.LocalDate;
import java.util.stream.LongStream;

/** Writes cells other than strings and arrays as ASCII, and makes no object for an everyday one. */
public final class CellText {

  private static final long[] TENS = LongStream.iterate(1, ten -> 10 * ten).limit(19).toArray();

  /** Every decimal of so many digits has a double of its own, and so is its shortest text. */
  public static final int SURE_DIGITS = 15;

  private static final int LONGEST_NUMBER = 48;
  private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final int SECONDS_A_DAY = 86_400;

  private final ByteSink out;
  private final StringBuilder scratch = new StringBuilder();
  private final byte[] date = "1970-01-01".getBytes(UTF_8);
  private long dayOfDate;

  public CellText(ByteSink out) {
    this.out = out;
  }

  /** As {@link Values#text} has it. The cell is not null. */
  public void write(Vector cells, int row) {
    long value = cells.values()[row];
    switch (cells.type().kind()) {
      case BOOLEAN -> ascii(value != 0 ? "true" : "false");
      case DOUBLE -> real(cells.realAt(row));
      case INT, LONG, DECIMAL -> {
        if (cells.fitsLong(row) && value != Long.MIN_VALUE) {
          decimal(value, cells.type().scale());
        } else {
          ascii(Values.text(cells.get(row)));
        }
      }
      default -> time(cells, row);
    }
  }

  /** As {@link Double#toString} has it. */
  public void real(double number) {
    if (Math.abs(number) >= 1e7 || !writesPlainly(number)) {
      scratch.setLength(0);
      ascii(scratch.append(number));
    }
  }

  /** Writes it with no exponent and gives true, if it is of everyday size and has few digits. */
  public boolean writesPlainly(double number) {
    double size = Math.abs(number);
    if (!(size >= 1e-3 && size < TENS[SURE_DIGITS - 1])) {
      return false;
    }
    int scale = SURE_DIGITS - digitsOf((long) size);
    long digits = (long) Math.rint(number * (double) TENS[scale]);
    if ((double) digits / (double) TENS[scale] != number) {
      return false;
    }
    decimal(digits, scale);
    dropZeros(scale - 1);
    return true;
  }

  /** The element of an array that starts at this byte. */
  public static double element(Vector arrays, int at) {
    return Double.longBitsToDouble(BigEndian.longAt(arrays.bytes(), at));
  }

  public void ascii(CharSequence text) {
    for (int i = 0; i < text.length(); i++) {
      out.put(text.charAt(i));
    }
  }

  public void integer(long number) {
    if (number == Long.MIN_VALUE) {
      ascii(Long.toString(number));
    } else {
      decimal(number, 0);
    }
  }

  private void decimal(long unscaled, int scale) {
    out.reserve(LONGEST_NUMBER);
    byte[] bytes = out.array();
    int start = out.size();
    bytes[start] = '-';
    start += unscaled < 0 ? 1 : 0;
    long rest = Math.abs(unscaled);
    int point = start + Math.max(1, digitsOf(rest) - scale);
    if (scale > 0) {
      bytes[point] = '.';
      rest = fill(bytes, point + 1, scale, rest);
    }
    fill(bytes, start, point - start, rest);
    out.truncate(scale > 0 ? point + 1 + scale : point);
  }

  /** Writes the number's last digits, and gives what is left of it. */
  private static long fill(byte[] bytes, int start, int count, long number) {
    long rest = number;
    int at = start + count;
    for (; at > start + 1; at -= 2) {
      long higher = rest / 100;
      int pair = (int) (rest - 100 * higher);
      bytes[at - 2] = (byte) ('0' + pair / 10);
      bytes[at - 1] = (byte) ('0' + pair % 10);
      rest = higher;
    }
    if (at > start) {
      bytes[start] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
    return rest;
  }

  private static int digitsOf(long number) {
    // 1233 / 4096 is just below the logarithm of two.
    int least = (Long.SIZE - Long.numberOfLeadingZeros(number)) * 1233 / 4096;
    return number >= TENS[least] ? least + 1 : least;
  }

  private void dropZeros(int most) {
    int end = out.size();
    while (out.size() - end < most && out.array()[end - 1] == '0') {
      end--;
    }
    out.truncate(end);
  }

  private void time(Vector cells, int row) {
    long value = cells.values()[row];
    ColumnType.Kind kind = cells.type().kind();
    long day = kind == ColumnType.Kind.DATE ? value : Math.floorDiv(value, SECONDS_A_DAY);
    if (day < FIRST_DAY || day > LAST_DAY) {
      ascii(Values.text(cells.get(row)));
      return;
    }
    if (day != dayOfDate) {
      LocalDate parts = LocalDate.ofEpochDay(day);
      fill(date, 0, 4, parts.getYear());
      fill(date, 5, 2, parts.getMonthValue());
      fill(date, 8, 2, parts.getDayOfMonth());
      dayOfDate = day;
    }
    out.put(date, 0, date.length);
    if (kind != ColumnType.Kind.DATE) {
      clock(
          Math.floorMod(value, SECONDS_A_DAY),
          cells.extras()[row],
          kind == ColumnType.Kind.INSTANT);
    }
  }

  /** An instant's fraction has 3, 6 or 9 digits, and a timestamp's as few as it needs. */
  private void clock(int second, long nano, boolean isInstant) {
    field('T', 2, second / 3600);
    field(':', 2, second / 60 % 60);
    field(':', 2, second % 60);
    if (nano != 0) {
      int zeros = nano % TENS[6] == 0 ? 6 : nano % TENS[3] == 0 ? 3 : 0;
      field('.', 9 - zeros, nano / TENS[zeros]);
      dropZeros(isInstant ? 0 : 2);
    }
    if (isInstant) {
      out.put('Z');
    }
  }

  private void field(char before, int digits, long number) {
    out.put(before);
    out.reserve(digits);
    fill(out.array(), out.size(), digits, number);
    out.truncate(out.size() + digits);
  }
}
