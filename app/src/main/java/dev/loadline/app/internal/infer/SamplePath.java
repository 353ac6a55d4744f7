package dev.loadline.app.internal.infer;

import dev.loadline.connectors.internal.files.HiveValues;
import java.io.File;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file's path as a pattern that matches it, and the next days' too.
 *
 * @param template has {@link #SLOT} in place of the date, in each of its spellings, and a
 *     placeholder for each of Hive's folders
 * @param folderValues what folders such as {@code city=Paris} say, and a month. A value is empty
 *     where Hive has none
 */
record SamplePath(
    SampleFile sample,
    String template,
    @Nullable LocalDate date,
    Map<String, String> folderValues) {

  /** The placeholder's name until the column's is known. No folder's can be the same. */
  static final String SLOT = "path-date";

  private static final int MOST_STEPS_UP = 2;
  private static final Pattern HIVE_FOLDER =
      Pattern.compile("(?<![^/])([\\p{L}_][\\p{L}\\p{N}_]*)=([^/]+)(?=/)");
  private static final String MONTH_COLUMN = "AsOfMonth";
  private static final Pattern MONTH =
      Pattern.compile("(?<!\\d)20[0-4]\\d[-_]?(0[1-9]|1[0-2])(?![-_.]?\\d)");
  private static final Pattern DATE =
      Pattern.compile(
          "(?<!\\d)(?:((?:19|20)\\d\\d)([-_./]?)(\\d\\d)\\2(\\d\\d)|(\\d\\d)([-_.]?)(\\d\\d)\\6((?:19|20)\\d\\d))(?!\\d)");

  /** A date in a path, which has two layouts if its year comes last. */
  private record Found(int start, int end, String text, List<String> layouts) {

    static Found of(MatchResult match) {
      Stream<String> layouts =
          match.group(1) != null
              ? Stream.of(String.join(match.group(2), "yyyy", "MM", "dd"))
              : Stream.of(
                  String.join(match.group(6), "dd", "MM", "yyyy"),
                  String.join(match.group(6), "MM", "dd", "yyyy"));
      return new Found(
          match.start(),
          match.end(),
          match.group(),
          layouts.filter(layout -> read(match.group(), layout) != null).toList());
    }

    static @Nullable LocalDate read(String text, String layout) {
      try {
        return LocalDate.parse(
            text,
            DateTimeFormatter.ofPattern(layout.replace('y', 'u'), Locale.ROOT)
                .withResolverStyle(ResolverStyle.STRICT));
      } catch (DateTimeException noDate) {
        return null;
      }
    }
  }

  /**
   * The paths of one table's files, from the dataset file's folder. The date is the first that
   * varies, or else the last.
   */
  static List<SamplePath> of(List<SampleFile> samples, Path folder) {
    List<SamplePath> plain = samples.stream().map(sample -> undated(sample, folder)).toList();
    List<List<Found>> found = plain.stream().map(path -> datesIn(path.template)).toList();
    int inEach = found.stream().mapToInt(List::size).min().orElse(0);
    if (inEach == 0) {
      return plain;
    }
    List<List<Found>> byPlace =
        IntStream.range(0, inEach)
            .mapToObj(place -> found.stream().map(own -> own.get(place)).toList())
            .toList();
    List<Found> chosen =
        byPlace.stream()
            .filter(all -> all.stream().map(Found::text).distinct().count() > 1)
            .findFirst()
            .orElse(byPlace.getLast());
    String layout = layoutOf(chosen, samples.getFirst());
    List<LocalDate> dates =
        chosen.stream().map(one -> Found.read(one.text, layoutFor(one, layout))).toList();
    return IntStream.range(0, plain.size())
        .mapToObj(i -> plain.get(i).dated(i, dates, byPlace, layout))
        .toList();
  }

  /** The same for all files of a series. */
  static String withoutDates(String text) {
    return DATE.matcher(text.replaceAll("\\{[^}]*}", "")).replaceAll("");
  }

  /** Any other date in the paths gets a slot too, if it is the same as the chosen one in each. */
  private SamplePath dated(
      int file, List<LocalDate> dates, List<List<Found>> byPlace, String order) {
    StringBuilder slotted = new StringBuilder(template);
    for (List<Found> all : byPlace.reversed()) {
      if (IntStream.range(0, all.size())
          .allMatch(
              i ->
                  Objects.equals(
                      dates.get(i), Found.read(all.get(i).text, layoutFor(all.get(i), order))))) {
        Found own = all.get(file);
        String layout = layoutFor(own, order);
        slotted.replace(
            own.start,
            own.end,
            "{" + SLOT + (layout.equals("yyyy-MM-dd") ? "" : ":" + layout) + "}");
      }
    }
    return new SamplePath(sample, slotted.toString(), dates.get(file), folderValues);
  }

  private static String layoutFor(Found date, String order) {
    return date.layouts.stream()
        .filter(layout -> layout.charAt(0) == order.charAt(0))
        .findFirst()
        .orElse(date.layouts.getFirst());
  }

  /** One day above 12 settles the order of all, and so does the option. */
  private static String layoutOf(List<Found> dates, SampleFile sample) {
    Set<Character> settled =
        dates.stream()
            .filter(date -> date.layouts.size() == 1)
            .map(date -> date.layouts.getFirst().charAt(0))
            .collect(Collectors.toSet());
    if (settled.containsAll(Set.of('d', 'M'))) {
      throw SampleFile.unusable(
          sample.file(),
          "Some of the paths have the day first, and some the month. Name them all in one way.");
    }
    if (sample.options().values().get("dateOrder") instanceof String order && settled.isEmpty()) {
      return order.equalsIgnoreCase("DMY") ? "d" : "M";
    }
    return settled.stream()
        .min(Comparator.naturalOrder())
        .map(String::valueOf)
        .orElseThrow(
            () ->
                SampleFile.unusable(
                    sample.file(),
                    "The date %s in its path could have the day or the month first. Give --date-order DMY or MDY."
                        .formatted(dates.getFirst().text)));
  }

  private static SamplePath undated(SampleFile sample, Path folder) {
    Map<String, String> values = new LinkedHashMap<>();
    String template =
        HIVE_FOLDER
            .matcher(literal(sample.file(), folder))
            .replaceAll(
                hive -> {
                  values.put(
                      hive.group(1),
                      hive.group(2).equals(HiveValues.NULL)
                          ? ""
                          : HiveValues.decode(hive.group(2)));
                  return "$1={$1}";
                });
    if (!values.isEmpty()) {
      // The writers of such folders number their files.
      template = template.replaceFirst("/(part|data|\\d)[^/]*?((\\.[a-z]+)+)$", "/*$2");
    }
    Matcher month = MONTH.matcher(template);
    if (datesIn(template).isEmpty() && month.find()) {
      values.put(MONTH_COLUMN, month.group());
      template = template.replace(month.group(), "{" + MONTH_COLUMN + "}");
    }
    return new SamplePath(sample, template, null, values);
  }

  /** A pattern has no escapes, so each character that it reserves is matched by a wildcard. */
  private static String literal(Path file, Path folder) {
    Path absolute = file.toAbsolutePath().normalize();
    Path relative = folder.relativize(absolute);
    boolean far =
        relative.startsWith("../".repeat(MOST_STEPS_UP + 1))
            || (relative.startsWith("..") && file.isAbsolute());
    return (far ? absolute : relative)
        .toString()
        .replace(File.separatorChar, '/')
        .replaceAll("[*{}\\\\\\p{Cc}]", "?");
  }

  private static List<Found> datesIn(String path) {
    return DATE.matcher(path)
        .results()
        .map(Found::of)
        .filter(date -> !date.layouts.isEmpty())
        .toList();
  }
}
