package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.optimizer.Optimizer;
import dev.loadline.sql.internal.optimizer.PlanText;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.store.internal.batch.Batches;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Runs a part of a statement in the way that suits the sizes of its tables. It keeps its latest
 * plans, and makes another when the sizes fit none of them.
 */
final class OptimizedOperator implements Operator {

  private static final int MOST_PLANS = 4;

  /** A plan, with the rows of each scan that it was made for. */
  private record Variant(
      Optimizer.Optimized steps, Operator operator, Map<SampledStatistics.Scan, Long> sizes) {}

  private final Statement statement;
  private final RelNode part;
  private final ImmutableBitSet needed;
  private final Optimizer.Purpose purpose;
  private final List<Variant> variants = new CopyOnWriteArrayList<>();

  OptimizedOperator(
      Statement statement, RelNode part, ImmutableBitSet needed, Optimizer.Purpose purpose) {
    this.statement = statement;
    this.part = part;
    this.needed = needed;
    this.purpose = purpose;
  }

  @Override
  public List<Batches> open(Execution run) {
    return variantFor(run).operator.open(run);
  }

  @Override
  public List<Batches> open(Execution run, List<ScanHint> hints) {
    return variantFor(run).operator.open(run, hints);
  }

  /** The plan that this run would follow. */
  List<String> explain(Execution run) {
    Optimizer.Optimized steps = variantFor(run).steps;
    synchronized (statement.plan().getCluster()) {
      return PlanText.lines(steps);
    }
  }

  private Variant variantFor(Execution run) {
    for (Variant variant : variants) {
      if (variant.sizes.entrySet().stream()
          .allMatch(scan -> areAlike(scan.getValue(), scan.getKey().storedRows(run)))) {
        return variant;
      }
    }
    // Calcite's nodes keep caches that are for one thread at a time.
    synchronized (statement.plan().getCluster()) {
      OperatorCompiler compiler = new OperatorCompiler(statement);
      SampledStatistics statistics = new SampledStatistics(compiler, run);
      Optimizer.Optimized steps = Optimizer.optimize(part, statistics, purpose);
      Variant made = new Variant(steps, compiler.of(steps.plan(), needed), statistics.sizes());
      variants.addFirst(made);
      if (variants.size() > MOST_PLANS) {
        variants.removeLast();
      }
      return made;
    }
  }

  /** Within a factor of two. Among a hundred rows, any plan is quick. */
  private static boolean areAlike(long one, long other) {
    return Math.max(one, other) <= 2 * Math.min(one, other) + 100;
  }
}
