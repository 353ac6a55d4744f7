package dev.loadline.sql.internal.operator;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** UNION, INTERSECT and EXCEPT. Rows come in the order of the inputs. */
final class SetOperations {

  private SetOperations() {}

  static RowOperator of(SetOp operation, OperatorCompiler nodes) {
    List<RowOperator> inputs =
        operation.getInputs().stream()
            .map(input -> nodes.convertedRows(input, operation.getRowType()))
            .toList();
    if (operation.kind == SqlKind.UNION) {
      RowOperator all = (run, sink) -> inputs.stream().allMatch(input -> input.push(run, sink));
      return operation.all ? all : distinct(all);
    }
    RowOperator result = operation.all ? inputs.getFirst() : distinct(inputs.getFirst());
    for (RowOperator other : inputs.subList(1, inputs.size())) {
      result = matched(result, other, operation.kind == SqlKind.INTERSECT);
    }
    return result;
  }

  private static RowOperator distinct(RowOperator input) {
    return (run, sink) -> {
      try (QueryMemory.Share memory = run.newShare()) {
        Predicate<@Nullable Object[]> isNew = firstSight(memory);
        return input.push(run, row -> !isNew.test(row) || sink.accept(row));
      }
    };
  }

  /** A test that holds for each distinct row once. */
  static Predicate<@Nullable Object[]> firstSight(QueryMemory.Share memory) {
    Set<Object> seen = new HashSet<>();
    return row -> {
      boolean isNew = seen.add(Rows.key(row));
      if (isNew) {
        memory.hold(row);
      }
      return isNew;
    };
  }

  /** The rows that find, or do not find, a twin among the other's. Each twin is found once. */
  private static RowOperator matched(RowOperator input, RowOperator other, boolean wanted) {
    return (run, sink) -> {
      try (QueryMemory.Share memory = run.newShare()) {
        Map<Object, Long> twins = new HashMap<>();
        run.drain(
            other,
            row -> {
              if (twins.merge(Rows.key(row), 1L, Long::sum) == 1) {
                memory.hold(row);
              }
            });
        return input.push(
            run,
            row -> {
              Long left = twins.computeIfPresent(Rows.key(row), (key, count) -> count - 1);
              return (left != null && left >= 0) != wanted || sink.accept(row);
            });
      }
    };
  }
}
