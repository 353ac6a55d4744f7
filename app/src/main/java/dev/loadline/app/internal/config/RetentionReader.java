package dev.loadline.app.internal.config;

import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Retention;
import dev.loadline.sql.SqlExpressions;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.function.Predicate;

/** Reads one entry of {@code retention}. */
record RetentionReader(DatasetBuilder dataset) {
  private static final int MOST_DAYS = 36_500;
  private static final String MONTH_END = "monthEnd";

  void read(Setting setting) {
    Section section = setting.section("topics", "column", "days", "keep", "timeZone");
    String column = section.required("column").text();
    Retention rule =
        Retention.of(
            setting.key(),
            section.required("topics").texts(),
            column,
            (int) section.required("days").whole(0, MOST_DAYS));
    Retention zoned = section.optional("timeZone", zone -> rule.inZone(zone.zone())).orElse(rule);
    dataset.addRetention(
        section
            .optional(
                "keep",
                keep ->
                    keep.text().equals(MONTH_END)
                        ? zoned.keepingMonthEnds()
                        : zoned.keeping(dates(keep, column)))
            .orElse(zoned));
  }

  private static Predicate<LocalDate> dates(Setting condition, String column) {
    return ExpressionReader.compile(
        condition, text -> SqlExpressions.dates(column, text, InstantSource.system()));
  }
}
