package dev.loadline.processor.dataset;

import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.processor.internal.dataset.ProjectionRules;
import dev.loadline.processor.internal.dataset.check.CheckedDataset;
import dev.loadline.processor.internal.dataset.check.DefinitionCheck;
import dev.loadline.processor.projection.Projection;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.processor.trigger.RowTrigger;
import dev.loadline.processor.trigger.TriggerOptions;
import dev.loadline.store.Table;
import dev.loadline.store.internal.type.SchemaEdits;
import dev.loadline.store.internal.value.Names;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects a dataset. Parts may come in any order, since {@link #build} checks how they fit
 * together. Every refusal is a {@link DatasetException}.
 */
public final class DatasetBuilder {

  private final String name;
  private final Map<String, Table> tables = new LinkedHashMap<>();
  private final Map<String, String> renamed = new LinkedHashMap<>();
  private final Set<String> dropped = new LinkedHashSet<>();
  private final Map<String, Topic> topics = new LinkedHashMap<>();
  private final Map<String, List<String>> aliases = new LinkedHashMap<>();
  private final Map<String, NamedTrigger> triggers = new LinkedHashMap<>();
  private final Map<String, RowTrigger> rowTriggers = new LinkedHashMap<>();
  private final Map<String, Projection> projections = new LinkedHashMap<>();
  private final Map<String, Watch> watches = new LinkedHashMap<>();
  private final Map<String, Retention> retentions = new LinkedHashMap<>();
  private final List<Definition.Ordering> orderings = new ArrayList<>();
  private @Nullable TopicBatches batches;
  private Path folder = Path.of("").toAbsolutePath();
  private int segments = 1;
  private int standbys;
  private Duration idRetention = Duration.ofDays(30);
  private @Nullable Snapshots snapshots;

  DatasetBuilder(String name) {
    this.name = name;
  }

  /** Runs the configurers from the lowest order up. Those of equal order keep their places. */
  public DatasetBuilder configure(Collection<? extends DataLoadConfigurer> configurers) {
    configurers.stream()
        .sorted(Comparator.comparingInt(DataLoadConfigurer::order))
        .forEachOrdered(configurer -> configurer.configure(this));
    return this;
  }

  /** Sets what {@link #folder} tells configurers. */
  public DatasetBuilder inFolder(Path base) {
    folder = base;
    return this;
  }

  /** Where relative paths start: the dataset file's folder, or else the working directory. */
  public Path folder() {
    return folder;
  }

  /** Sets the number of segments, a power of two, for the dataset's whole life. */
  public DatasetBuilder segments(int count) {
    segments = count;
    return this;
  }

  /** Sets how many other nodes keep a warm copy of each segment. */
  public DatasetBuilder standbys(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("standbys is " + count + ". Make it 0 or more.");
    }
    standbys = count;
    return this;
  }

  /** Sets how long outcomes are kept, and so how long a resent id is recognised. */
  public DatasetBuilder rememberIdsFor(Duration time) {
    idRetention = time;
    return this;
  }

  /** Has snapshots taken. Without them, the journal is never trimmed. */
  public DatasetBuilder snapshots(Snapshots policy) {
    snapshots = policy;
    return this;
  }

  public DatasetBuilder addTable(Table table) {
    return add(tables, "tables", table.name(), table);
  }

  /**
   * Gives a stored {@code Table}, or {@code Table.Column}, the new name under which it is declared.
   */
  public DatasetBuilder renamed(String stored, String newName) {
    return add(renamed, "renamed", stored, newName);
  }

  /** Lets these stored tables, and columns as {@code Table.Column}, go with their values. */
  public DatasetBuilder dropped(String... stored) {
    dropped.addAll(List.of(stored));
    return this;
  }

  public DatasetBuilder addTopic(Topic topic) {
    return add(topics, "topics", topic.name(), topic);
  }

  /** Names a set of topics or aliases. */
  public DatasetBuilder addAlias(String alias, String... members) {
    return add(aliases, "aliases", alias, List.of(members));
  }

  public DatasetBuilder addTrigger(String trigger, DataOperationTrigger logic) {
    return addTrigger(trigger, logic, TriggerOptions.DEFAULTS);
  }

  public DatasetBuilder addTrigger(
      String trigger, DataOperationTrigger logic, TriggerOptions options) {
    if (triggers.containsKey(trigger)) {
      throw new DatasetException(
          "There already is a trigger named %s. Choose another name, or replace that trigger."
              .formatted(Names.quote(trigger)),
          "triggers",
          trigger);
    }
    triggers.put(trigger, NamedTrigger.of(trigger, logic, options));
    return this;
  }

  /** Puts other logic, with its own tables, under a trigger's name. The options stay. */
  public DatasetBuilder replaceTrigger(String trigger, DataOperationTrigger logic) {
    return replaceTrigger(trigger, logic, existingTrigger(trigger).options());
  }

  public DatasetBuilder replaceTrigger(
      String trigger, DataOperationTrigger logic, TriggerOptions options) {
    triggers.put(existingTrigger(trigger).name(), NamedTrigger.of(trigger, logic, options));
    return this;
  }

  /** Gives a table its one row trigger. */
  public DatasetBuilder onWrite(String table, RowTrigger trigger) {
    if (rowTriggers.putIfAbsent(table, trigger) != null) {
      throw new DatasetException(
          "Table " + table + " already has a row trigger.", "tables", table, "onWrite");
    }
    return this;
  }

  /**
   * Holds {@code topic} back until {@code earlier} has loaded and its triggers have run, in
   * operations that request both. Triggers that both fire wait for both.
   */
  public DatasetBuilder orderTopicAfterTopic(String topic, String earlier) {
    orderings.add(new Definition.Ordering(topic, earlier));
    return this;
  }

  public DatasetBuilder batchTopicsWith(TopicBatches split) {
    batches = split;
    return this;
  }

  /** Has handlers follow the change feed. Their tokens are stored under the name. */
  public DatasetBuilder addProjection(String projection, Projection handlers) {
    return add(projections, "projections", projection, handlers);
  }

  public DatasetBuilder addWatch(Watch watch) {
    return add(watches, "watches", watch.name(), watch);
  }

  public DatasetBuilder addRetention(Retention rule) {
    return add(retentions, "retention", rule.name(), rule);
  }

  /** The tables that were added so far. */
  public List<Table> tables() {
    return List.copyOf(tables.values());
  }

  public Dataset build() {
    Definition definition =
        new Definition(
            name,
            segments,
            standbys,
            idRetention,
            snapshots,
            tables,
            new SchemaEdits(renamed, dropped),
            topics,
            aliases,
            triggers,
            rowTriggers,
            watches,
            retentions,
            projections,
            orderings,
            batches);
    Definition checked = DefinitionCheck.check(definition);
    ProjectionRules.check(projections.keySet(), tables.values());
    return new CheckedDataset(checked);
  }

  private NamedTrigger existingTrigger(String trigger) {
    NamedTrigger existing = triggers.get(trigger);
    if (existing == null) {
      throw new DatasetException(
          "There is no trigger named %s to replace.%s"
              .formatted(Names.quote(trigger), Names.hint(trigger, triggers.keySet())),
          "triggers",
          trigger);
    }
    return existing;
  }

  private <T> DatasetBuilder add(Map<String, T> section, String sectionName, String key, T part) {
    if (section.putIfAbsent(key, part) != null) {
      throw new DatasetException(
          "The name " + Names.quote(key) + " is taken among the " + sectionName + ".",
          sectionName,
          key);
    }
    return this;
  }
}
