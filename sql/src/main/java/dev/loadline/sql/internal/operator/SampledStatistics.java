package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.optimizer.Estimate;
import dev.loadline.sql.internal.optimizer.Optimizer;
import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.sql.internal.scalar.RowSelection;
import dev.loadline.store.Query;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.query.StoredRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** Takes the counts that the store keeps, and tries conditions on a few of its blocks. */
final class SampledStatistics implements Optimizer.Statistics {

  /** For tables that a program passes in, which could only be counted by reading them. */
  private static final long UNKNOWN_ROWS = 1000;

  /** A table, with what narrows it to some partitions. */
  record Scan(Table table, ScanPushdown pushdown) {

    long storedRows(Execution run) {
      return query(run) instanceof StoredRows stored ? stored.estimatedRows() : UNKNOWN_ROWS;
    }

    private Query query(Execution run) {
      return pushdown.narrow(run.query(table.name()), run.evaluation()).query();
    }
  }

  private final OperatorCompiler compiler;
  private final Execution run;
  private final Map<Scan, Long> sizes = new LinkedHashMap<>();

  SampledStatistics(OperatorCompiler compiler, Execution run) {
    this.compiler = compiler;
    this.run = run;
  }

  /** The scans that it was asked about. */
  Map<Scan, Long> sizes() {
    return sizes;
  }

  @Override
  public Estimate of(RelNode step, TableScan source, List<RexNode> conjuncts) {
    RexBuilder rex = step.getCluster().getRexBuilder();
    RexNode condition = RexUtil.expandSearch(rex, null, RexUtil.composeConjunction(rex, conjuncts));
    Table table = compiler.tableOf(source);
    Scan scan =
        new Scan(
            table, new ScanPushdown(table, RelOptUtil.conjunctions(condition), compiler.scalars()));
    long rows = scan.storedRows(run);
    sizes.put(scan, rows);
    List<Batch> sample = new ArrayList<>();
    if (scan.query(run) instanceof StoredRows stored) {
      int[] ids = table.columnNames().stream().mapToInt(stored.layout()::idOf).toArray();
      stored.sample().forEach(batch -> sample.add(batch.pick(ids)));
    }
    if (sample.isEmpty()) {
      return new Estimate(step, (double) rows);
    }
    double share = conjuncts.isEmpty() ? 1 : sharePassing(compiler.batchScalar(condition), sample);
    Map<Integer, Estimate.Domain> domains = new HashMap<>();
    return new Estimate(
        step,
        (double) rows * share,
        column -> domains.computeIfAbsent(column, each -> domain(table, each, sample, rows)));
  }

  /** A row for which the test fails with an error does not count as passing. */
  private double sharePassing(BatchScalar test, List<Batch> sample) {
    double passing = 0;
    double tried = 0;
    for (Batch batch : sample) {
      run.checkGuard();
      Vector truths =
          test.evaluate(batch, RowSelection.all(batch.size()), run.evaluation()).values();
      passing += RowSelection.whereTrue(truths, Math.min(truths.size(), batch.size())).count();
      tried += batch.size();
    }
    return Math.max(0.5, passing) / tried;
  }

  private static Estimate.Domain domain(Table table, int column, List<Batch> sample, long rows) {
    Set<Integer> hashes = new HashSet<>();
    double seen = 0;
    for (Batch batch : sample) {
      Vector cells = batch.column(column);
      for (int row = 0; row < batch.size(); row++) {
        hashes.add(Objects.hashCode(cells.get(row)));
      }
      seen += batch.size();
    }
    List<String> order = new ArrayList<>(table.key());
    table.partitionBy().ifPresent(order::remove);
    // Blocks are runs of the key, so each has other values of its first column.
    boolean isSorted = order.indexOf(table.columnNames().get(column)) == 0;
    double distinct =
        isSorted ? (double) rows * hashes.size() / seen : evenlyDrawn(hashes.size(), seen, rows);
    return new Estimate.Domain(Math.max(1, distinct), (double) Math.max(1, rows));
  }

  /** How many equally frequent values there are, if so many draws found so many of them. */
  private static double evenlyDrawn(int found, double draws, long rows) {
    double values = found;
    while (draws < rows && values < rows && -values * Math.expm1(-draws / values) < found - 0.5) {
      values *= 1.1;
    }
    return values;
  }
}
