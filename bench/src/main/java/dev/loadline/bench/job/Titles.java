package dev.loadline.bench.job;

import java.util.Locale;

/** The words of the results' titles. */
final class Titles {

  private Titles() {}

  static String count(long number, String things) {
    return String.format(Locale.ROOT, "%,d %s", number, things);
  }

  static String rows(long number) {
    return count(number, "rows");
  }
}
