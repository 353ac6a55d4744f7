package dev.loadline.processor.internal.text;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/**
 * Scans {@code yyyy-MM-dd}, then perhaps {@code T} or a space and {@code HH:mm[:ss[.fraction]]},
 * then perhaps {@code Z} or an offset. Holds the parts of the last text that it accepted.
 */
final class IsoTime {

  static final int DATE_LENGTH = 10;
  static final int NO_OFFSET = Integer.MIN_VALUE;

  private static final int MAX_OFFSET_SECONDS = 18 * 3600;

  long epochDay;
  int secondOfDay;
  int nano;
  int offsetSeconds;

  private char[] chars = new char[0];
  private int at;
  private int end;

  boolean scan(char[] text, int from, int to) {
    chars = text;
    at = from;
    end = to;
    secondOfDay = 0;
    nano = 0;
    offsetSeconds = NO_OFFSET;
    if (!date()) {
      return false;
    }
    return at == end
        || ((skip('T') || skip(' ')) && time() && (at == end || offset()) && at == end);
  }

  private boolean date() {
    int year = number(4, 9999);
    int month = skip('-') ? number(2, 12) : -1;
    int day = skip('-') ? number(2, 31) : -1;
    if (year < 0 || month < 1 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
      return false;
    }
    epochDay = epochDay(year, month, day);
    return true;
  }

  /** As {@link LocalDate#toEpochDay}. Years are counted from March, so that leap days come last. */
  private static long epochDay(int year, int month, int day) {
    int years = 400 + (month > 2 ? year : year - 1);
    int dayOfYear = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return 365L * years + years / 4 - years / 100 + years / 400 + dayOfYear - 865_565;
  }

  private boolean time() {
    int hour = number(2, 23);
    int minute = skip(':') ? number(2, 59) : -1;
    boolean hasSeconds = skip(':');
    int second = hasSeconds ? number(2, 59) : 0;
    secondOfDay = hour * 3600 + minute * 60 + second;
    boolean hasFraction = hasSeconds && (skip('.') || skip(','));
    return (hour | minute | second) >= 0 && (!hasFraction || fraction());
  }

  private boolean fraction() {
    int start = at;
    for (int unit = 100_000_000; unit > 0 && atDigit(); unit /= 10) {
      nano += unit * (chars[at++] - '0');
    }
    return at > start;
  }

  private boolean offset() {
    if (skip('Z')) {
      offsetSeconds = 0;
      return true;
    }
    boolean west = skip('-');
    int hours = west || skip('+') ? number(2, 18) : -1;
    int minutes = skip(':') || at < end ? number(2, 59) : 0;
    int seconds = hours * 3600 + minutes * 60;
    offsetSeconds = west ? -seconds : seconds;
    return (hours | minutes) >= 0 && seconds <= MAX_OFFSET_SECONDS;
  }

  /** The number in the next digits, or -1 if they are too few or it is too large. */
  private int number(int digits, int max) {
    int number = 0;
    for (int i = 0; i < digits; i++) {
      if (!atDigit()) {
        return -1;
      }
      number = number * 10 + (chars[at++] - '0');
    }
    return number <= max ? number : -1;
  }

  private boolean atDigit() {
    return at < end && chars[at] >= '0' && chars[at] <= '9';
  }

  private boolean skip(char expected) {
    boolean found = at < end && chars[at] == expected;
    at += found ? 1 : 0;
    return found;
  }
}
