package dev.loadline.app.internal.infer;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Chooses some dates of a long series of files. No key reaches across dates, so whole dates tell as
 * much of the others as all of them tell of tomorrow's.
 */
final class DateSample {
  private static final long MOST_BYTES_READ_WHOLE = 256 << 20;
  private static final long ENOUGH_BYTES = 32 << 20;

  private DateSample() {}

  /**
   * The files of the first and the last date, of some evenly between them, and of a date for each
   * header. If the files are small, or have no dates, that is all of them.
   */
  static List<SamplePath> of(List<SamplePath> paths) {
    List<LocalDate> dates =
        paths.stream().map(SamplePath::date).filter(Objects::nonNull).distinct().sorted().toList();
    long bytes = paths.stream().mapToLong(path -> path.sample().file().toFile().length()).sum();
    long count = Math.max(2, dates.size() * ENOUGH_BYTES / Math.max(1, bytes));
    if (bytes <= MOST_BYTES_READ_WHOLE || count >= dates.size()) {
      return paths;
    }
    Set<LocalDate> chosen = new HashSet<>();
    for (long i = 0; i < count; i++) {
      chosen.add(dates.get((int) (i * (dates.size() - 1) / (count - 1))));
    }
    Set<List<String>> headers = new HashSet<>();
    for (SamplePath path : paths) {
      if (chosen.contains(path.date())) {
        headers.add(path.sample().header());
      }
    }
    for (SamplePath path : paths) {
      if (headers.add(path.sample().header())) {
        chosen.add(requireNonNull(path.date()));
      }
    }
    return paths.stream().filter(path -> chosen.contains(path.date())).toList();
  }
}
