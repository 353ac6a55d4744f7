package dev.loadline.processor.dataset;

import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Predicate;

/** Unloads the dates of some topics that have grown old, by ordinary commands. */
public final class Retention {
  private final String name;
  private final List<String> topics;
  private final String column;
  private final int days;
  private final Predicate<LocalDate> kept;
  private final boolean keepsMonthEnds;
  private final ZoneId timeZone;

  private Retention(
      String name,
      List<String> topics,
      String column,
      int days,
      Predicate<LocalDate> kept,
      boolean keepsMonthEnds,
      ZoneId timeZone) {
    this.name = name;
    this.topics = topics;
    this.column = column;
    this.days = days;
    this.kept = kept;
    this.keepsMonthEnds = keepsMonthEnds;
    this.timeZone = timeZone;
  }

  /** Unloads from the topics, or aliases, each date of the column that is over so many days ago. */
  public static Retention of(String name, List<String> topics, String column, int days) {
    return new Retention(
        name, List.copyOf(topics), column, days, date -> false, false, ZoneOffset.UTC);
  }

  /** A copy that spares these dates, however old they are. */
  public Retention keeping(Predicate<LocalDate> dates) {
    return new Retention(name, topics, column, days, dates, keepsMonthEnds, timeZone);
  }

  /** A copy that spares each month's last date that holds rows. */
  public Retention keepingMonthEnds() {
    return new Retention(name, topics, column, days, kept, true, timeZone);
  }

  /** A copy whose days begin in this zone, and not in UTC. */
  public Retention inZone(ZoneId zone) {
    return new Retention(name, topics, column, days, kept, keepsMonthEnds, zone);
  }

  public String name() {
    return name;
  }

  public List<String> topics() {
    return topics;
  }

  public String column() {
    return column;
  }

  public int days() {
    return days;
  }

  public boolean keeps(LocalDate date) {
    return kept.test(date);
  }

  public boolean keepsMonthEnds() {
    return keepsMonthEnds;
  }

  public ZoneId timeZone() {
    return timeZone;
  }
}
