package dev.loadline.sql.internal.query;

import dev.loadline.sql.internal.operator.Execution;
import dev.loadline.sql.internal.operator.GroupingTask;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.Query;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.parallel.QueryResources;
import dev.loadline.store.internal.query.Summarizer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;

/**
 * Groups this node's rows for the queries of other nodes, within the budget of its own queries.
 * Thread-safe.
 */
public final class SqlSummarizer implements Summarizer {
  /** The asker waits a little longer for an answer. */
  private static final Duration TIME_LIMIT = Duration.ofSeconds(10);

  private static final int MOST_PLANS = 32;

  private record Key(String statement, String step, List<Table> tables) {}

  private final QueryResources resources;

  /** A task comes once for each partition. */
  private final SequencedMap<Key, Optional<GroupingTask.Work>> plans = new LinkedHashMap<>();

  public SqlSummarizer(QueryResources resources) {
    this.resources = resources;
  }

  @Override
  public Optional<List<List<Batch>>> summarize(byte[] bytes, List<Table> tables, Query rows) {
    long start = System.nanoTime();
    Runnable deadline =
        () -> {
          if (System.nanoTime() - start > TIME_LIMIT.toNanos()) {
            throw new StatementException("The asker would give up.");
          }
        };
    GroupingTask task = GroupingTask.decode(bytes).orElse(null);
    if (task == null) {
      return Optional.empty();
    }
    try (Execution run =
        new Execution(name -> rows, task.now(), deadline, PreparedQuery.MEMORY, resources)) {
      return workOf(task, tables).flatMap(work -> work.summarize(task.parameters(), run));
    } catch (StatementException | StackOverflowError forTheAskerToMeet) {
      return Optional.empty();
    }
  }

  private Optional<GroupingTask.Work> workOf(GroupingTask task, List<Table> tables) {
    Key key = new Key(task.statement(), task.step(), tables);
    synchronized (plans) {
      if (plans.containsKey(key)) {
        return plans.get(key);
      }
    }
    Optional<GroupingTask.Work> work = task.plan(tables);
    synchronized (plans) {
      plans.put(key, work);
      if (plans.size() > MOST_PLANS) {
        plans.pollFirstEntry();
      }
    }
    return work;
  }
}
