package dev.loadline.processor.internal.watch.plan;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.dataset.Retention;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Unload;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.store.Query;
import dev.loadline.store.Tables;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a retention rule comes to in its dataset. */
public final class RetentionPlan {
  private static final Logger LOG = LoggerFactory.getLogger(RetentionPlan.class);

  private final Definition dataset;
  private final Retention rule;

  public RetentionPlan(Definition dataset, Retention rule) {
    this.dataset = dataset;
    this.rule = rule;
  }

  /** The rules that unload the topic. */
  public static List<RetentionPlan> of(Topic topic, Definition dataset) {
    return dataset.retentions().values().stream()
        .filter(rule -> dataset.resolve(rule.topics()).contains(topic))
        .map(rule -> new RetentionPlan(dataset, rule))
        .toList();
  }

  public Retention rule() {
    return rule;
  }

  public int segments() {
    return dataset.segments();
  }

  /** The first date that is not old at this time. */
  public LocalDate horizon(Instant now) {
    return LocalDate.ofInstant(now, rule.timeZone()).minusDays(rule.days());
  }

  /** The dates that have rows in the tables which the topics unload, oldest first. */
  public NavigableSet<LocalDate> datesIn(Tables tables) {
    return datesIn(tables, true);
  }

  /** The same in one segment's tables. The first segment looks after the reference tables. */
  public NavigableSet<LocalDate> datesIn(Tables tables, int segment) {
    return datesIn(tables, segment == 0);
  }

  private NavigableSet<LocalDate> datesIn(Tables tables, boolean withReferenceTables) {
    return dataset.resolve(rule.topics()).stream()
        .flatMap(topic -> topic.channels().stream())
        .filter(channel -> !channel.unload().equals(Optional.of(Unload.Rows.NONE)))
        .filter(channel -> withReferenceTables || !dataset.isReference(channel.table()))
        .flatMap(channel -> datesIn(tables.query(channel.table())).stream())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public NavigableSet<LocalDate> datesIn(Query rows) {
    return rows.distinct(rule.column()).stream()
        .map(row -> (LocalDate) row.get(rule.column()))
        .filter(Objects::nonNull)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * Whether the date stays for good. It runs the user's code.
   *
   * @param held the dates that have rows
   */
  public boolean keeps(LocalDate date, NavigableSet<LocalDate> held) {
    LocalDate next = held.higher(date);
    if (rule.keepsMonthEnds()
        && (next == null || !YearMonth.from(next).equals(YearMonth.from(date)))) {
      return true;
    }
    try {
      return rule.keeps(date);
    } catch (RuntimeException e) {
      LOG.warn("Retention {} keeps {}, since its keep failed: {}", rule.name(), date, e.toString());
      return true;
    }
  }

  /**
   * The first date that is too young to seal: today, or where month-ends are kept, the first of
   * this month that is not old, since a later date may yet come.
   */
  public LocalDate firstUnsettled(LocalDate horizon) {
    LocalDate today = horizon.plusDays(rule.days());
    return rule.keepsMonthEnds()
        ? Collections.max(List.of(horizon, today.withDayOfMonth(1)))
        : today;
  }

  /** It has no id: it does no harm twice, and must run again if the date is loaded again. */
  public Command unload(LocalDate date, LocalDate horizon) {
    return Command.of(OperationType.UNLOAD, rule.topics())
        .scope(rule.column(), date)
        .actor("retention " + rule.name())
        .reason("It keeps the dates from " + horizon + " on.")
        .build();
  }
}
