package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.TableSpool;
import org.jspecify.annotations.Nullable;

/** WITH RECURSIVE: runs its second query on the rows of the round before, until there are none. */
final class Recursion implements RowOperator {

  private final String name;
  private final RowOperator seed;
  private final RowOperator round;
  private final boolean keepsDuplicates;

  Recursion(RepeatUnion union, OperatorCompiler nodes) {
    TableSpool first = (TableSpool) union.getSeedRel();
    name = Statement.nameOf(first.getTable());
    seed = nodes.convertedRows(first.getInput(), union.getRowType());
    round =
        nodes.convertedRows(((TableSpool) union.getIterativeRel()).getInput(), union.getRowType());
    keepsDuplicates = union.all;
  }

  static RowOperator latestRows(TableScan scan) {
    String name = Statement.nameOf(scan.getTable());
    return (run, sink) -> run.pushAll(run.recursions().getOrDefault(name, List.of()), sink);
  }

  @Override
  public boolean push(Execution run, Sink sink) {
    try (QueryMemory.Share forSeen = run.newShare();
        QueryMemory.Share even = run.newShare();
        QueryMemory.Share odd = run.newShare()) {
      Predicate<@Nullable Object[]> isNew =
          keepsDuplicates ? row -> true : SetOperations.firstSight(forSeen);
      List<@Nullable Object[]> latest = List.of();
      for (long number = 0; number == 0 || !latest.isEmpty(); number++) {
        QueryMemory.Share memory = number % 2 == 0 ? even : odd;
        memory.clear();
        latest = next(number == 0 ? seed : round, latest, run, isNew, memory);
        // The sink may run this very recursion, so it is called only between rounds.
        if (!run.pushAll(latest, sink)) {
          return false;
        }
      }
      return true;
    }
  }

  private List<@Nullable Object[]> next(
      RowOperator query,
      List<@Nullable Object[]> latest,
      Execution run,
      Predicate<@Nullable Object[]> isNew,
      QueryMemory.Share memory) {
    List<@Nullable Object[]> outer = run.recursions().getOrDefault(name, List.of());
    run.recursions().put(name, latest);
    List<@Nullable Object[]> rows = new ArrayList<>();
    run.drain(
        query,
        row -> {
          if (isNew.test(row)) {
            memory.hold(row);
            rows.add(row);
          }
        });
    run.recursions().put(name, outer);
    return rows;
  }
}
