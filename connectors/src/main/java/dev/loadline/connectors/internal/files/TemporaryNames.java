package dev.loadline.connectors.internal.files;

import java.util.List;
import java.util.Locale;

/** Knows the names of hidden files, and of files that are still being written or copied. */
final class TemporaryNames {

  private static final List<String> STARTS = List.of(".", "~$", "_temporary");
  private static final List<String> ENDS =
      List.of("~", ".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload", ".swp");

  private TemporaryNames() {}

  static boolean hides(String name) {
    return hides(name, "", "");
  }

  /** A pattern that itself starts or ends with such a sign, as {@code *.part} does, asks for it. */
  static boolean hides(String name, String patternStart, String patternEnd) {
    return (startsWithSign(name) && !startsWithSign(patternStart))
        || (endsWithSign(name) && !endsWithSign(patternEnd));
  }

  private static boolean startsWithSign(String name) {
    return STARTS.stream().anyMatch(name::startsWith);
  }

  private static boolean endsWithSign(String name) {
    return ENDS.stream().anyMatch(name.toLowerCase(Locale.ROOT)::endsWith);
  }
}
