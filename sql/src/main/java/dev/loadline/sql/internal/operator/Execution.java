package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.scalar.Evaluation;
import dev.loadline.store.Query;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.parallel.PartFold;
import dev.loadline.store.internal.parallel.PoolTask;
import dev.loadline.store.internal.parallel.QueryResources;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a plan. One thread at a time drives it, and others help with its parts. Closing
 * it ends their work, and gives back its memory and its spill file.
 */
public final class Execution implements AutoCloseable {
  private final Function<String, Query> tables;
  private final Runnable guard;
  private final Evaluation evaluation;
  private final QueryMemory memory;
  private final QueryResources resources;
  private final SpillFile spillFile;
  private final @Nullable Execution parent;
  private final Set<QueryMemory.Share> shares = ConcurrentHashMap.newKeySet();
  private final Set<Execution> children = ConcurrentHashMap.newKeySet();
  private final List<ReadAhead> cursors = Collections.synchronizedList(new ArrayList<>());
  private Map<Object, Object> bindings = Map.of();
  private List<Supplier<List<Batches>>> supplied = List.of();
  private volatile boolean stopped;

  /**
   * The guard runs every so often, on any thread, and throws to stop the run, as an interruption
   * does too.
   */
  public Execution(
      Function<String, Query> tables,
      Instant now,
      Runnable guard,
      QueryMemory memory,
      QueryResources resources) {
    this.tables = tables;
    this.guard = guard;
    this.memory = memory;
    this.resources = resources;
    parent = null;
    evaluation = new Evaluation(now, this::checkGuard);
    spillFile = new SpillFile(resources.spillFiles(), this::checkGuard);
  }

  private Execution(Execution parent, Function<String, Query> tables) {
    this.parent = parent;
    this.tables = tables;
    supplied = parent.supplied;
    guard = parent::checkGuard;
    memory = parent.memory;
    resources = parent.resources;
    evaluation = parent.evaluation.fork(this::checkGuard);
    spillFile = new SpillFile(resources.spillFiles(), this::checkGuard);
    bindings = parent.bindings;
  }

  /**
   * Gives each {@link SuppliedRows} its rows, by its number. It comes before the plan is opened.
   */
  public void supply(List<Supplier<List<Batches>>> inputs) {
    supplied = inputs;
  }

  List<Batches> supplied(int number) {
    return supplied.get(number).get();
  }

  /** A run within this one, with bindings of its own, which may be closed sooner. */
  public Execution nested() {
    return nested(tables);
  }

  /** The same, on other rows. */
  Execution nested(Function<String, Query> otherTables) {
    Execution child = new Execution(this, otherTables);
    children.add(child);
    return child;
  }

  /** Hands over the rows of a plan from {@link OperatorCompiler#compile}, on this thread. */
  public void execute(Operator plan, Consumer<@Nullable Object[]> rows) {
    CompiledPlan compiled = (CompiledPlan) plan;
    try (Execution run = nested()) {
      int[] needed = compiled.needed().toArray();
      Batches batches = run.cursor(plan);
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int row = 0; row < batch.size(); row++) {
          evaluation.startRow();
          rows.accept(Rows.of(batch, row, compiled.columns(), needed));
        }
      }
    } catch (StackOverflowError e) {
      throw tooDeep();
    }
  }

  /**
   * The batches of a plan from {@link OperatorCompiler#compile}. Nothing runs before the first is
   * asked for.
   */
  public Batches cursor(Operator plan) {
    Supplier<Batches> open =
        () -> inOrder(plan.open(this), ((CompiledPlan) plan).needed().toArray());
    Batches rows = Batches.concat(List.of(open).iterator());
    return () -> {
      try {
        return rows.next();
      } catch (StackOverflowError e) {
        throw tooDeep();
      }
    };
  }

  public static StatementException tooDeep() {
    return new StatementException(
        "The statement, or a pattern in it, is too deeply nested to run.");
  }

  /** The parts as one cursor, for which other threads make these columns of the coming batches. */
  public Batches inOrder(List<Batches> parts, int[] needed) {
    if (parts.size() < 2 || threads() == 1) {
      return Batches.concat(parts);
    }
    ReadAhead cursor = new ReadAhead(parts, needed, this, resources.workerPool());
    cursors.add(cursor);
    return cursor;
  }

  /**
   * Reads the parts on all cores. Each state gets consecutive parts, and they come in order, at
   * least one. Of several failures it throws that of the earliest part.
   */
  public <S> List<S> fold(List<Batches> parts, Supplier<S> newState, BiConsumer<S, Batch> add) {
    PartFold<S> fold = new PartFold<>(parts, newState, add);
    shareOut(fold::work, parts.size());
    return fold.states();
  }

  /** The function's results in order, worked out on all cores. */
  public <T, R> List<R> map(List<T> items, Function<T, R> function) {
    List<PoolTask<R>> tasks =
        items.stream().map(item -> new PoolTask<>(() -> function.apply(item))).toList();
    shareOut(() -> tasks.forEach(PoolTask::run), tasks.size());
    return tasks.stream().map(PoolTask::result).toList();
  }

  /** Runs work that throws nothing on up to so many threads, this one included. */
  private void shareOut(Runnable work, int most) {
    List<PoolTask<Boolean>> helpers = new ArrayList<>();
    try {
      while (helpers.size() + 1 < Math.min(most, threads())) {
        helpers.add(
            new PoolTask<>(
                () -> {
                  work.run();
                  return true;
                }));
        resources.workerPool().offer(helpers.getLast());
      }
    } finally {
      work.run();
      helpers.forEach(this::resultOf);
    }
  }

  /** Does the task or waits for it. An interruption meanwhile stops the thread that has it. */
  <R> R resultOf(PoolTask<R> task) {
    task.run();
    try {
      if (!task.isDone()) {
        task.awaitInterruptibly();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      stopAll();
    }
    return task.result();
  }

  private void stopAll() {
    for (Execution run = this; run != null; run = run.parent) {
      run.stopped = true;
    }
  }

  WorkerPool workerPool() {
    return resources.workerPool();
  }

  /** How many threads may work at once. */
  public int threads() {
    return resources.workerPool().size();
  }

  /** Throws if the run is to stop. Any thread may call it. */
  public void checkGuard() {
    if (Thread.currentThread().isInterrupted()) {
      stopAll();
    }
    if (stopped) {
      throw new CancellationException("The statement was interrupted.");
    }
    guard.run();
  }

  /** For one part, or one other thread. */
  public Evaluation newEvaluation() {
    return evaluation.fork(this::checkGuard);
  }

  public SpillFile.Run newSpill() {
    return spillFile.newRun();
  }

  @Override
  public void close() {
    stopped = true;
    while (!cursors.isEmpty()) {
      cursors.removeLast().close();
    }
    children.forEach(Execution::close);
    shares.forEach(QueryMemory.Share::close);
    if (parent != null) {
      parent.children.remove(this);
    }
    spillFile.close();
  }

  public Query query(String table) {
    return tables.apply(table);
  }

  /** That of the thread that drives the run. */
  public Evaluation evaluation() {
    return evaluation;
  }

  public QueryMemory.Share newShare() {
    QueryMemory.Share share = memory.newShare(shares::remove);
    shares.add(share);
    return share;
  }

  /** Names a value for this run, and for those that are nested in it afterwards. */
  void bind(Object name, Object value) {
    bindings = new HashMap<>(bindings);
    bindings.put(name, value);
  }

  <T> @Nullable T bound(Object name, Class<T> type) {
    return type.cast(bindings.get(name));
  }
}
