package dev.loadline.app.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.processor.dataset.Due;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads the {@code due} of a watch or a topic. */
record DueReader(Path folder) {

  private static final int MOST_DAYS_LATER = 10;

  Due read(Setting setting) {
    Section section = setting.section("at", "days", "timeZone", "holidays", "daysLater");
    Due daily = Due.at(time(section.required("at")));
    return new Due(
        daily.at(),
        section.optional("days", DueReader::days).orElse(daily.days()),
        section.optional("timeZone", Setting::zone).orElse(daily.timeZone()),
        section.optional("holidays", this::holidays).orElse(daily.holidays()),
        section.optional("daysLater", days -> (int) days.whole(0, MOST_DAYS_LATER)).orElse(0));
  }

  private static LocalTime time(Setting setting) {
    try {
      return LocalTime.parse(setting.text(), DateTimeFormatter.ofPattern("H:mm[:ss]"));
    } catch (DateTimeParseException e) {
      throw setting.wrongText("a time of day, such as \"18:30\"");
    }
  }

  /** A range may run over the weekend, as SUN-THU does. */
  private static Set<DayOfWeek> days(Setting setting) {
    Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
    for (String range : String.join(",", setting.texts()).split(",", -1)) {
      String[] ends = range.split("-", 2);
      DayOfWeek last = day(ends[ends.length - 1], setting);
      for (DayOfWeek day = day(ends[0], setting); day != last; day = day.plus(1)) {
        days.add(day);
      }
      days.add(last);
    }
    return days;
  }

  private static DayOfWeek day(String text, Setting setting) {
    String name = text.strip().toUpperCase(Locale.ROOT);
    return Arrays.stream(DayOfWeek.values())
        .filter(day -> name.length() >= 3 && day.name().startsWith(name))
        .findFirst()
        .orElseThrow(
            () ->
                setting.mistake(
                    Names.quote(text) + " is no day of the week. Write MON-FRI, or [MON, THU]."));
  }

  /** Only the dates count, so names in any encoding may follow them. */
  private Set<LocalDate> holidays(Setting setting) {
    Path file = folder.resolve(setting.text());
    List<String> lines;
    try {
      lines = new String(Files.readAllBytes(file), UTF_8).lines().toList();
    } catch (IOException e) {
      throw setting.mistake("The holidays cannot be read: " + e);
    }
    Set<LocalDate> dates = new HashSet<>();
    for (int i = 0; i < lines.size(); i++) {
      String first = lines.get(i).replaceAll("[\"\\x{FEFF}]", "").strip().split("[\\s,;]", 2)[0];
      boolean isHeader = i == 0 && first.matches("\\p{L}+");
      try {
        if (!first.isEmpty() && !first.startsWith("#") && !isHeader) {
          dates.add(LocalDate.parse(first));
        }
      } catch (DateTimeParseException e) {
        throw setting.mistake(
            "%s:%s starts with %s, and not with a date such as 2026-12-25."
                .formatted(setting.text(), i + 1, Names.quote(first)));
      }
    }
    return dates;
  }
}
