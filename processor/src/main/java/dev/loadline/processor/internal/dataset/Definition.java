package dev.loadline.processor.internal.dataset;

import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.Retention;
import dev.loadline.processor.dataset.Snapshots;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.TopicBatches;
import dev.loadline.processor.dataset.Watch;
import dev.loadline.processor.internal.dataset.builtin.DatasetOutline;
import dev.loadline.processor.internal.follow.log.LogSource;
import dev.loadline.processor.internal.follow.log.TopicOffsets;
import dev.loadline.processor.internal.watch.ledger.Ledger;
import dev.loadline.processor.projection.Projection;
import dev.loadline.processor.trigger.RowTrigger;
import dev.loadline.store.Column;
import dev.loadline.store.Table;
import dev.loadline.store.internal.type.SchemaEdits;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that a dataset declares. Each map keeps the order of declaration. */
public record Definition(
    String name,
    int segments,
    int standbys,
    Duration idRetention,
    @Nullable Snapshots snapshots,
    Map<String, Table> tables,
    SchemaEdits edits,
    Map<String, Topic> topics,
    Map<String, List<String>> aliases,
    Map<String, NamedTrigger> triggers,
    Map<String, RowTrigger> rowTriggers,
    Map<String, Watch> watches,
    Map<String, Retention> retentions,
    Map<String, Projection> projections,
    List<Ordering> orderings,
    @Nullable TopicBatches batches)
    implements DatasetOutline {

  /** The most bad rows that a topic can be allowed, since each is kept with its outcome. */
  public static final int MOST_REJECTS = 100_000;

  /** {@code topic} waits for {@code earlier}. */
  public record Ordering(String topic, String earlier) {}

  /** A dataset that its builder has made. */
  public interface Holder {
    Definition definition();
  }

  public Definition {
    tables = ordered(tables);
    topics = ordered(topics);
    aliases = ordered(aliases);
    triggers = ordered(triggers);
    rowTriggers = ordered(rowTriggers);
    watches = ordered(watches);
    retentions = ordered(retentions);
    projections = ordered(projections);
    orderings = List.copyOf(orderings);
  }

  /** All of a dataset, of which users see only a part. */
  public static Definition of(Dataset dataset) {
    if (dataset instanceof Holder holder) {
      return holder.definition();
    }
    throw new IllegalArgumentException(
        "Make a dataset with Dataset.named, and not by implementing Dataset.");
  }

  @Override
  public Table table(String table) {
    return Objects.requireNonNull(tables.get(table), table);
  }

  @Override
  public List<String> writersOf(String table) {
    return Stream.concat(
            topics.values().stream()
                .filter(topic -> topic.tables().contains(table))
                .map(topic -> "topic " + topic.name()),
            triggers.values().stream()
                .filter(trigger -> trigger.outputs().contains(table))
                .map(trigger -> "trigger " + trigger.name()))
        .toList();
  }

  /** Whether a topic or a trigger writes the table. */
  public boolean writes(String table) {
    return !writersOf(table).isEmpty();
  }

  /** The declared tables, and then the hidden ones of {@code Stateful} triggers. */
  public List<Table> storedTables() {
    return Stream.concat(
            tables.values().stream(),
            triggers.values().stream().flatMap(trigger -> trigger.state().stream()))
        .toList();
  }

  /**
   * The hidden tables of the state that commits with operations, given the names of the tables that
   * are stored. The ledger outlives its watches, so that one that comes back loads nothing again.
   */
  public List<Table> stateTables(Collection<String> stored) {
    List<Table> hidden = new ArrayList<>();
    if (!watches.isEmpty() || hasDue() || stored.stream().anyMatch(Ledger::holds)) {
      hidden.addAll(Ledger.TABLES);
    }
    if (!logTopics().isEmpty() || stored.contains(TopicOffsets.TABLE.name())) {
      hidden.add(TopicOffsets.TABLE);
    }
    return hidden;
  }

  /** The topics whose source is a {@link LogSource}. */
  public List<Topic> logTopics() {
    return topics.values().stream().filter(topic -> topic.source() instanceof LogSource).toList();
  }

  public boolean hasDue() {
    for (Topic topic : topics.values()) {
      if (topic.due().isPresent()) {
        return true;
      }
    }
    return !watches.isEmpty() && watches.values().stream().anyMatch(one -> one.due().isPresent());
  }

  public Definition withTriggers(Map<String, NamedTrigger> others) {
    return new Definition(
        name,
        segments,
        standbys,
        idRetention,
        snapshots,
        tables,
        edits,
        topics,
        aliases,
        others,
        rowTriggers,
        watches,
        retentions,
        projections,
        orderings,
        batches);
  }

  /** The names that a command may request: topics, then aliases. */
  public List<String> requestableNames() {
    return Stream.concat(topics.keySet().stream(), aliases.keySet().stream()).toList();
  }

  /** The topics behind these topics and aliases, each once, in the order of declaration. */
  public List<Topic> resolve(Collection<String> names) {
    Set<String> reached = reachable(names);
    return topics.values().stream().filter(topic -> reached.contains(topic.name())).toList();
  }

  /** These names, and all that aliases among them stand for. */
  public Set<String> reachable(Collection<String> names) {
    Set<String> reached = new HashSet<>();
    Deque<String> open = new ArrayDeque<>(names);
    while (!open.isEmpty()) {
      String next = open.pop();
      if (reached.add(next)) {
        open.addAll(aliases.getOrDefault(next, List.of()));
      }
    }
    return reached;
  }

  /** Whether the table is a declared one of which each segment has a copy. */
  public boolean isReference(String table) {
    Table declared = tables.get(table);
    return segments > 1 && declared != null && declared.partitionBy().isEmpty();
  }

  /** The column that picks a row's segment; empty when there is only one segment. */
  public Optional<Column> routingColumn() {
    return tables.values().stream()
        .filter(table -> segments > 1)
        .flatMap(table -> table.partitionBy().map(table::column).stream())
        .findFirst();
  }

  private static <T> Map<String, T> ordered(Map<String, T> parts) {
    return Collections.unmodifiableMap(new LinkedHashMap<>(parts));
  }
}
