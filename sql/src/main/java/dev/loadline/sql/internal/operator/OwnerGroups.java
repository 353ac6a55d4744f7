package dev.loadline.sql.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.sql.internal.scalar.Evaluation;
import dev.loadline.store.Query;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.query.DistantRows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/**
 * Has other nodes group their own partitions, for an aggregating step on the filtered rows of one
 * table. What an owner declines is read as rows, and no owner is asked after that. So a failure is
 * met, and reported, here.
 */
final class OwnerGroups {
  /**
   * The source's rows, among which some batches are states of groups.
   *
   * @param tables for each of those, which of the step's tables of groups it is from
   */
  record Parts(List<Batches> parts, Map<Batch, Integer> tables) {}

  private final Statement statement;
  private final Aggregate step;
  private final String table;
  private final ScanPushdown pushdown;

  private OwnerGroups(
      Aggregate step, TableScan scan, List<RexNode> conjuncts, OperatorCompiler nodes) {
    statement = nodes.statement();
    this.step = step;
    table = Statement.nameOf(scan.getTable());
    pushdown =
        new ScanPushdown(requireNonNull(statement.tables().get(table)), conjuncts, nodes.scalars());
  }

  /** Null unless each of the step's input rows follows from one row of a table. */
  static @Nullable OwnerGroups of(Aggregate step, OperatorCompiler nodes) {
    RelNode above = step;
    RelNode below = step.getInput();
    while (below instanceof Filter
        || (below instanceof Project project && !project.containsOver())) {
      if (Statement.expressions(below).stream().anyMatch(RexCorrelVariable.class::isInstance)) {
        return null;
      }
      above = below;
      below = below.getInput(0);
    }
    if (!(below instanceof TableScan scan)
        || Statement.isRecursive(scan.getTable())
        || !nodes.statement().tables().containsKey(Statement.nameOf(scan.getTable()))) {
      return null;
    }
    RexBuilder rex = step.getCluster().getRexBuilder();
    List<RexNode> conjuncts =
        above instanceof Filter filter
            ? RelOptUtil.conjunctions(RexUtil.expandSearch(rex, null, filter.getCondition()))
            : List.of();
    return new OwnerGroups(step, scan, conjuncts, nodes);
  }

  /** Null if all rows are here. */
  @Nullable Parts open(Operator source, Execution run) {
    Query all = run.query(table);
    if (!(all instanceof DistantRows
        && pushdown.narrow(all, run.evaluation()).query() instanceof DistantRows rows)) {
      return null;
    }
    List<DistantRows.Share> shares = rows.shares();
    if (shares.isEmpty()) {
      return null;
    }
    byte[] task = taskOf(run.evaluation()).encode();
    Parts parts = new Parts(new ArrayList<>(), new ConcurrentHashMap<>());
    AtomicBoolean declined = new AtomicBoolean();
    for (DistantRows.Share share : shares) {
      Supplier<List<Batches>> read = () -> source.open(run.nested(name -> share.rows()));
      DistantRows.Owner owner = share.owner();
      if (owner == null) {
        parts.parts.addAll(read.get());
        continue;
      }
      Supplier<Batches> asked =
          () -> {
            run.checkGuard();
            Optional<List<List<Batch>>> summary =
                declined.get() ? Optional.empty() : owner.summarize(task);
            declined.compareAndSet(false, summary.isEmpty());
            return summary
                .map(tables -> noted(tables, parts))
                .orElseGet(() -> Batches.concat(read.get()));
          };
      parts.parts.add(Batches.concat(List.of(asked).iterator()));
    }
    return parts;
  }

  private static Batches noted(List<List<Batch>> tables, Parts parts) {
    Deque<Batch> states = new ArrayDeque<>();
    for (int table = 0; table < tables.size(); table++) {
      for (Batch batch : tables.get(table)) {
        parts.tables.put(batch, table);
        states.add(batch);
      }
    }
    return states::poll;
  }

  private GroupingTask taskOf(Evaluation evaluation) {
    List<Encoding> encodings = statement.parameters().stream().map(Encoding::of).toList();
    @Nullable Object[] values = new Object[encodings.size()];
    Arrays.setAll(values, evaluation::parameter);
    Batch parameters = Rows.batchesOf(Collections.singletonList(values), encodings).getFirst();
    // Calcite's nodes keep caches that are for one thread at a time.
    synchronized (statement.plan().getCluster()) {
      return new GroupingTask(
          statement.text(),
          GroupingTask.describe(step),
          evaluation.now(),
          statement.declared(),
          parameters);
    }
  }
}
