package dev.loadline.processor.internal.watch.plan;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.dataset.Retention;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Unload;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Tables;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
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

  /**
   * The dates that have rows in one segment's tables which the topics unload, oldest first. The
   * first segment looks after the reference tables.
   */
  public List<LocalDate> datesBefore(LocalDate horizon, int segment, Tables tables) {
    return dataset.resolve(rule.topics()).stream()
        .flatMap(topic -> topic.channels().stream())
        .filter(channel -> !channel.unload().equals(Optional.of(Unload.Rows.NONE)))
        .filter(channel -> segment == 0 || !dataset.isReference(channel.table()))
        .flatMap(channel -> datesBefore(horizon, tables.query(channel.table())).stream())
        .distinct()
        .sorted()
        .toList();
  }

  public List<LocalDate> datesBefore(LocalDate horizon, Query rows) {
    return rows.where(Condition.lessThan(rule.column(), horizon)).distinct(rule.column()).stream()
        .map(row -> row.getDate(rule.column()))
        .toList();
  }

  /** It runs the user's code. */
  public boolean keeps(LocalDate date) {
    try {
      return rule.keeps(date);
    } catch (RuntimeException e) {
      LOG.warn("Retention {} keeps {}, since its keep failed: {}", rule.name(), date, e.toString());
      return true;
    }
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
