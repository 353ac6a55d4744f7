package dev.loadline.processor.internal.watch.plan;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.dataset.Due;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Watch;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.hash.SegmentHash;
import dev.loadline.processor.internal.watch.ledger.LoadedDays;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Tables;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the {@code due} of a watch or a topic comes to in its dataset.
 *
 * @param section "watches" or "topics"
 * @param topics those that must be loaded
 */
public record DuePlan(
    Definition dataset, String section, String name, Due due, List<Topic> topics) {

  /** Within the usual time for which the outcome that reports a day is remembered. */
  private static final int DAYS_LOOKED_BACK = 28;

  public static List<DuePlan> of(Definition dataset) {
    List<DuePlan> plans = new ArrayList<>();
    for (Watch watch : dataset.watches().values()) {
      watch
          .due()
          .ifPresent(
              due ->
                  plans.add(
                      new DuePlan(dataset, "watches", watch.name(), due, needed(dataset, watch))));
    }
    for (Topic topic : dataset.topics().values()) {
      topic
          .due()
          .ifPresent(
              due -> plans.add(new DuePlan(dataset, "topics", topic.name(), due, List.of(topic))));
    }
    return plans;
  }

  /** A watch's topics load together, so where all are optional, each stands for the delivery. */
  private static List<Topic> needed(Definition dataset, Watch watch) {
    List<Topic> all = new WatchPlan(dataset, watch).watched();
    List<Topic> required = all.stream().filter(topic -> !topic.optional()).toList();
    return required.isEmpty() ? all : required;
  }

  /** What keeps it from telling whether a day is loaded. */
  Optional<String> problem() {
    List<String> dates = dateKeys();
    if (dates.size() != 1) {
      return Optional.of(
          "due needs one date that names a delivery: a placeholder, or a date column in the key. %s has %s."
              .formatted(name, dates.isEmpty() ? "none" : String.join(" and ", dates)));
    }
    boolean isSpread =
        dataset.segments() > 1
            && !isRouted()
            && !topics.stream().flatMap(t -> t.tables().stream()).allMatch(dataset::isReference);
    return isSpread
        ? Optional.of("With several segments, due needs tables with partitionBy: " + key() + ".")
        : Optional.empty();
  }

  /** The scope key that names a delivery's day. */
  public String key() {
    return dateKeys().getFirst();
  }

  public int segmentOf(LocalDate day) {
    return isRouted() ? SegmentHash.segmentOf(day, dataset.segments()) : 0;
  }

  /** The days whose deadlines have passed of late, newest first. */
  public List<LocalDate> daysDue(Instant now) {
    LocalDate today = LocalDate.ofInstant(now, due.timeZone());
    return IntStream.range(0, DAYS_LOOKED_BACK)
        .mapToObj(today::minusDays)
        .filter(day -> due.expects(day) && !due.deadlineOf(day).toInstant().isAfter(now))
        .toList();
  }

  /**
   * The topics that have not loaded the day. Rows tell too, unless another topic may have brought
   * them.
   */
  public List<Topic> lacking(LocalDate day, Tables tables) {
    return topics.stream()
        .filter(topic -> !new LoadedDays(tables, topic.name()).has(day))
        .filter(
            topic ->
                topic.tables().stream()
                    .filter(table -> dataset.table(table).findColumn(key()).isPresent())
                    .filter(this::hasOneTopic)
                    .noneMatch(
                        table ->
                            tables.query(table).where(key(), day).stream().findAny().isPresent()))
        .toList();
  }

  /** The command that reads nothing, and fails. Its id tells that the day has been reported. */
  public Command report(LocalDate day) {
    return Command.of(OperationType.LOAD, topics.stream().map(Topic::name).toList())
        .id("due-%s-%s".formatted(name, day))
        .scope(key(), day)
        .all(true)
        .actor("due " + name)
        .build();
  }

  public String lackOf(Topic topic, LocalDate day) {
    return "Topic %s was due at %s %s, and was not loaded for %s by then."
        .formatted(topic.name(), due.deadlineOf(day).toLocalDateTime(), due.timeZone(), day);
  }

  public int segments() {
    return dataset.segments();
  }

  private boolean hasOneTopic(String table) {
    return dataset.topics().values().stream()
            .filter(topic -> topic.tables().contains(table))
            .count()
        == 1;
  }

  private boolean isRouted() {
    return dataset.routingColumn().filter(column -> column.name().equals(key())).isPresent();
  }

  /** The partition column if it is a date, or else all dates that every topic has. */
  private List<String> dateKeys() {
    Set<String> shared = new TreeSet<>(topics.isEmpty() ? Set.of() : dateKeysOf(topics.getFirst()));
    topics.forEach(topic -> shared.retainAll(dateKeysOf(topic)));
    return topics.stream()
        .flatMap(topic -> topic.tables().stream())
        .flatMap(table -> dataset.table(table).partitionBy().stream())
        .filter(shared::contains)
        .findFirst()
        .map(List::of)
        .orElse(List.copyOf(shared));
  }

  private Set<String> dateKeysOf(Topic topic) {
    return Stream.concat(
            topic.source().placeholders().keySet().stream(),
            topic.tables().stream().flatMap(table -> dataset.table(table).key().stream()))
        .filter(key -> Request.typesOf(key, topic, dataset).equals(Set.of(ColumnType.DATE)))
        .collect(Collectors.toSet());
  }
}
