package dev.loadline.processor.internal.operation;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.command.json.ParsedCommand;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.dataset.ChannelCode;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.processor.internal.dataset.builtin.SeriesChanges;
import dev.loadline.processor.internal.dataset.plan.Plan;
import dev.loadline.processor.internal.ingest.FetchContext;
import dev.loadline.processor.internal.ingest.SeriesRows;
import dev.loadline.processor.internal.ingest.TopicFetch;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.source.Source;
import dev.loadline.store.Row;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.transaction.TableChange;
import dev.loadline.store.internal.view.View;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Consecutive small loads of one inline topic, whose rows go through the channels and the triggers
 * as one batch. Each command still runs as an operation of its own, which gets its share from here.
 * Whatever is wrong with any of them is left for such an operation to find and report.
 */
public final class LoadSeries implements Deliveries, SeriesChanges {
  private static final int MOST_ROWS_IN_A_COMMAND = 256;
  private static final int MOST_ROWS = 4096;

  private final Topic topic;
  private final SeriesRows rows;
  private final Set<String> changedByTriggers = new HashSet<>();
  private final Map<String, Follower> followers = new HashMap<>();
  private final Map<String, TableChange.ByRows> changes = new HashMap<>();

  /** It holds the first command's changes once that has run. */
  private final View before;

  private int current;

  private LoadSeries(Topic topic, SeriesRows rows, Plan plan, Definition dataset, View before) {
    this.topic = topic;
    this.rows = rows;
    this.before = before;
    changedByTriggers.addAll(dataset.rowTriggers().keySet());
    changedByTriggers.retainAll(topic.tables());
    for (Plan.Stage stage : plan.stages()) {
      if (stage instanceof Plan.Fire(NamedTrigger trigger)) {
        changedByTriggers.addAll(trigger.outputs());
      }
    }
  }

  /** Whether what the request loads depends on its rows and its scope alone. */
  public static boolean canBeginWith(Request request, SegmentContext segmentContext) {
    if (request.topics().size() != 1
        || !isSmallLoad(request.command(), request.watchParameters())) {
      return false;
    }
    Topic topic = request.topics().getFirst();
    return segmentContext.sources().apply(topic).equals(Source.inline())
        && !request.keepsAbsentCells(topic)
        && topic.rowColumn().isEmpty()
        && topic.channels().stream()
            .allMatch(
                channel ->
                    ChannelCode.isPure(channel, segmentContext.dataset().table(channel.table())));
  }

  public static boolean canFollow(Command first, ParsedCommand.Valid later) {
    Command command = later.command();
    return isSmallLoad(command, later.watchParameters())
        && command.topics().equals(first.topics())
        && command.scope().equals(first.scope());
  }

  private static boolean isSmallLoad(Command command, WatchParameters watchParameters) {
    return command.operation() == OperationType.LOAD
        && command.rows().filter(own -> own.size() <= MOST_ROWS_IN_A_COMMAND).isPresent()
        && !command.dryRun()
        && command.ifUnchangedSince().isEmpty()
        && command.watch().isEmpty()
        && watchParameters.equals(WatchParameters.NONE);
  }

  /**
   * The series of the first of these commands, or nothing unless that has two at least.
   *
   * @param request the first one's
   * @param base what that is about to run on
   */
  public static Optional<LoadSeries> of(
      List<Command> commands,
      Request request,
      Plan plan,
      SegmentContext segmentContext,
      StoreTransaction base,
      Schema schema) {
    List<List<Row>> parts = rowsWithSameFields(commands);
    if (parts.size() < 2) {
      return Optional.empty();
    }
    Topic topic = request.topics().getFirst();
    // No pure channel reads the id or the time.
    OperationContext context =
        new RunContext(
            "",
            OperationType.LOAD,
            request.topicNames(),
            request.scope(),
            Instant.EPOCH,
            List.of());
    FetchContext fetchContext =
        new FetchContext(
            segmentContext.dataset(),
            request,
            context,
            base,
            schema.staleness(),
            segmentContext.inlineHeaders(),
            Map.of());
    return new TopicFetch(fetchContext, topic, Source.inline(), WorkerPool.ALONE)
        .series(parts)
        .filter(rows -> rows.commands() > 1)
        .map(rows -> new LoadSeries(topic, rows, plan, segmentContext.dataset(), base.view()));
  }

  /** What a topic makes of a record depends on the fields of all that come with it. */
  private static List<List<Row>> rowsWithSameFields(List<Command> commands) {
    List<List<Row>> parts = new ArrayList<>();
    List<String> fields = null;
    int count = 0;
    for (Command command : commands) {
      List<Row> own = command.rows().orElseThrow();
      count += own.size();
      if (own.isEmpty() || count > MOST_ROWS) {
        return parts;
      }
      for (Row row : own) {
        if (fields != null && !row.columns().equals(fields)) {
          return parts;
        }
        // A command's rows tend to share one list, which is quickest to compare.
        fields = row.columns();
      }
      parts.add(own);
    }
    return parts;
  }

  /** Ends the running command. False if that has ended the series. */
  public boolean advance(boolean changesStay) {
    current += changesStay ? 1 : 0;
    if (changesStay && current < size()) {
      return true;
    }
    followers.values().forEach(follower -> follower.end(current));
    return false;
  }

  @Override
  public CommittedState.Update state(
      SegmentContext segmentContext, Request request, StoreTransaction transaction) {
    return OWN.state(segmentContext, request, transaction);
  }

  @Override
  public List<Fetched> fetch(
      List<Topic> batch, FetchContext fetchContext, SegmentContext segmentContext) {
    return List.of(new Fetched(topic, rows.resultOf(current, fetchContext), 0));
  }

  @Override
  public SeriesChanges series() {
    return this;
  }

  @Override
  public int size() {
    return rows.commands();
  }

  @Override
  public int current() {
    return current;
  }

  @Override
  public Optional<String> onlyChangedAmong(Collection<String> tables) {
    List<String> loaded = tables.stream().distinct().filter(topic.tables()::contains).toList();
    return loaded.size() == 1 && Collections.disjoint(tables, changedByTriggers)
        ? Optional.of(loaded.getFirst())
        : Optional.empty();
  }

  @Override
  public TableChange.ByRows rowsOf(String table) {
    if (current > 0) {
      throw new IllegalStateException("The rows that the series replaces are gone.");
    }
    return changes.computeIfAbsent(table, name -> rows.writesTo(name).changeOf(before, size()));
  }

  @Override
  public Map<String, Follower> followers() {
    return followers;
  }
}
