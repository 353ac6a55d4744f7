package dev.loadline.sql.internal.incremental;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.internal.dataset.builtin.SeriesChanges;
import dev.loadline.processor.internal.dataset.builtin.TriggerTables;
import dev.loadline.processor.internal.dataset.builtin.TriggerTables.Version;
import dev.loadline.processor.internal.dataset.builtin.Unsealing;
import dev.loadline.processor.trigger.Transaction;
import dev.loadline.sql.internal.operator.Execution;
import dev.loadline.sql.internal.operator.Operator;
import dev.loadline.sql.internal.operator.QueryMemory;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.Query;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.parallel.QueryResources;
import dev.loadline.store.internal.transaction.TableChange;
import dev.loadline.store.internal.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One run of a SQL trigger or an assertion, in one operation. One thread drives it. */
final class TriggerFiring {
  private final Transaction transaction;
  private final TriggerTables tables;
  private final OperationContext context;

  /** Not shared, so that other work never decides whether a command fails. */
  private final QueryMemory memory = new QueryMemory(Runtime.getRuntime().maxMemory() / 3);

  private final Map<DeltaStep, Delta> deltas = new HashMap<>();
  private final Map<AggregateStep, KeptGroups> groups = new HashMap<>();
  private final List<Execution> runs = new ArrayList<>();
  private @Nullable Execution sharedRun;
  private boolean afresh;

  private TriggerFiring(Transaction transaction, OperationContext context) {
    this.transaction = transaction;
    this.context = context;
    tables = ((TriggerTables.Source) transaction).batches();
  }

  /**
   * Does the work, in which a {@link StatementException} fails the operation in the trigger's name.
   */
  static void run(
      String trigger,
      Transaction transaction,
      OperationContext context,
      Consumer<TriggerFiring> work) {
    TriggerFiring firing = new TriggerFiring(transaction, context);
    try {
      firing.inScope(() -> work.accept(firing));
    } catch (StackOverflowError e) {
      throw failure(trigger, Execution.tooDeep());
    } catch (StatementException e) {
      throw failure(trigger, e);
    }
  }

  private static LoadException failure(String trigger, StatementException cause) {
    return new LoadException(
        ErrorCode.TRIGGER_FAILED,
        "Trigger %s failed%s: %s Nothing was changed."
            .formatted(trigger, place(cause), cause.reason()));
  }

  /**
   * Plans a trigger, where a {@link StatementException} is a problem of this key of the trigger's.
   */
  static <T> T planning(String trigger, String key, Supplier<T> work) {
    try {
      return work.get();
    } catch (StatementException e) {
      throw new DatasetException(
          "Trigger %s%s: %s".formatted(trigger, place(e), e.reason()), "triggers", trigger, key);
    }
  }

  private static String place(StatementException thrown) {
    return thrown
        .position()
        .map(at -> " at line %s, column %s of its statement".formatted(at.line(), at.column()))
        .orElse("");
  }

  Transaction transaction() {
    return transaction;
  }

  TriggerTables tables() {
    return tables;
  }

  boolean isRebuild() {
    return context.operationType() == OperationType.REBUILD && unsealing().isEmpty();
  }

  @Nullable SeriesChanges series() {
    return context instanceof SeriesChanges.Carrier carrier ? carrier.series() : null;
  }

  Optional<Unsealing> unsealing() {
    return context instanceof Unsealing lifted ? Optional.of(lifted) : Optional.empty();
  }

  /** From here on no step has a change to follow, as nothing is remembered of the tables. */
  void startAfresh() {
    afresh = true;
  }

  /** Whether a row is other than before. A reload of the same rows is no change. */
  boolean hasChanged(String table) {
    return !(tables.change(table) instanceof TableChange.ByRows rows && rows.isEmpty());
  }

  /** The values of the tables' partitions, before the operation or now, in order. */
  List<Object> partitions(Collection<String> names) {
    Set<Object> values = new TreeSet<>(Values::compare);
    names.forEach(table -> values.addAll(tables.partitions(table)));
    return List.copyOf(values);
  }

  Delta deltaOf(DeltaStep step) {
    Delta delta = afresh ? Delta.NONE : deltas.get(step);
    if (delta == null) {
      delta = step.workOutChanges(this);
      deltas.put(step, delta);
    }
    return delta;
  }

  KeptGroups groupsOf(AggregateStep step, Supplier<KeptGroups> make) {
    return groups.computeIfAbsent(step, first -> make.get());
  }

  /** A run on the tables, as narrowed. The trigger's time limit stops it. */
  Execution newRun(Version version, UnaryOperator<Function<String, Query>> narrowing) {
    runs.add(
        new Execution(
            narrowing.apply(table -> tables.query(table, version)),
            context.time(),
            tables::checkGuard,
            memory,
            new QueryResources(tables.workerPool(), tables::newSpillFile)));
    return runs.getLast();
  }

  /** For work that reads no table. */
  Execution sharedRun() {
    if (sharedRun == null) {
      sharedRun = newRun(Version.AFTER, UnaryOperator.identity());
    }
    return sharedRun;
  }

  /** Opens an operator whose {@link SuppliedRows} are these. */
  List<Batches> run(Operator operator, Version version, List<Supplier<List<Batches>>> inputs) {
    Execution run = newRun(version, UnaryOperator.identity());
    run.supply(inputs);
    return operator.open(run);
  }

  /** Does the work, and closes the runs that it has begun. */
  <T> T inScope(Supplier<T> work) {
    int older = runs.size();
    Execution outer = sharedRun;
    sharedRun = null;
    try {
      return work.get();
    } finally {
      while (runs.size() > older) {
        runs.removeLast().close();
      }
      sharedRun = outer;
    }
  }

  void inScope(Runnable work) {
    inScope(
        () -> {
          work.run();
          return true;
        });
  }

  /** See {@link Execution#inOrder}. */
  Batches inOrder(List<Batches> parts, int[] needed) {
    return parts.size() == 1 ? parts.getFirst() : sharedRun().inOrder(parts, needed);
  }

  /** The rows, which any thread may then read, or null if they are more than so many. */
  @Nullable List<Batch> atMost(int most, Supplier<List<Batches>> parts, int[] needed) {
    return inScope(
            () -> {
              List<Batch> all = new ArrayList<>(1);
              long rows = 0;
              long bytes = 0;
              Batches cursor = inOrder(parts.get(), needed);
              for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
                Batch kept = batch.pick(needed).detached();
                rows += kept.size();
                bytes += kept.heapBytes();
                if (rows > most || bytes > 256L * most) {
                  return Optional.<List<Batch>>empty();
                }
                all.add(kept.spread(batch.width(), needed));
              }
              return Optional.of(all);
            })
        .orElse(null);
  }
}
