package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.sql.internal.scalar.Encoding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;

/**
 * Compiles a projection with OVERs: a projection of what they read, then a {@link Window} for each
 * order of the rows, and then the expressions around them.
 */
final class WindowCompiler implements WindowFunction.Operands {

  private record Layout(List<SortKey> partition, List<SortKey> order) {}

  private final RexBuilder rex;
  private final OperatorCompiler nodes;
  private final List<RexNode> columns = new ArrayList<>();
  private final Map<Layout, Map<RexOver, WindowFunction>> windows = new LinkedHashMap<>();

  /** The calls whose values follow the columns, once all are known. */
  private final List<RexOver> results = new ArrayList<>();

  private final RexShuttle renumbering =
      new RexShuttle() {
        @Override
        public RexNode visitInputRef(RexInputRef input) {
          return new RexInputRef(column(input), input.getType());
        }

        @Override
        public RexNode visitOver(RexOver over) {
          add(over);
          return new RexInputRef(
              columns.size() + Math.max(0, results.indexOf(over)), over.getType());
        }
      };

  private WindowCompiler(RexBuilder rex, OperatorCompiler nodes) {
    this.rex = rex;
    this.nodes = nodes;
  }

  /**
   * With a {@link RankLimit}'s ranks above 0, there is one OVER, and later ranks may be wrong or
   * gone.
   */
  static Operator compile(
      RelNode input, List<RexNode> expressions, int ranks, OperatorCompiler nodes) {
    return new WindowCompiler(input.getCluster().getRexBuilder(), nodes)
        .operator(input, expressions, ranks);
  }

  private Operator operator(RelNode input, List<RexNode> expressions, int ranks) {
    expressions.forEach(expression -> expression.accept(renumbering));
    Operator rows = projected(nodes.of(input, RelOptUtil.InputFinder.bits(columns, null)), columns);
    for (var window : windows.entrySet()) {
      Layout sort = window.getKey();
      rows = ranks == 0 ? rows : new RankLimit(rows, sort.partition, sort.order.getFirst(), ranks);
      List<WindowFunction> functions = List.copyOf(window.getValue().values());
      rows =
          new Window(rows, columns.size() + results.size(), sort.partition, sort.order, functions);
      results.addAll(window.getValue().keySet());
    }
    return projected(rows, renumbering.apply(expressions));
  }

  private Operator projected(Operator input, List<RexNode> expressions) {
    return ProjectOperator.of(input, expressions.stream().map(nodes::batchScalar).toList());
  }

  private void add(RexOver over) {
    RexWindow window = over.getWindow();
    Layout sort =
        new Layout(
            window.partitionKeys.stream().map(key -> SortKey.ascending(column(key))).toList(),
            window.orderKeys.stream()
                .map(
                    key -> SortKey.of(column(key.left), key.getDirection(), key.getNullDirection()))
                .toList());
    windows
        .computeIfAbsent(sort, absent -> new LinkedHashMap<>())
        .computeIfAbsent(over, absent -> WindowFunction.of(over, this));
  }

  @Override
  public int column(RexNode expression, RelDataType type) {
    RexNode converted =
        Encoding.of(type).equals(Encoding.of(expression.getType()))
            ? expression
            : rex.makeAbstractCast(
                rex.getTypeFactory().createTypeWithNullability(type, true), expression, false);
    if (!columns.contains(converted)) {
      columns.add(converted);
    }
    return columns.indexOf(converted);
  }

  @Override
  public BatchScalar scalar(RexNode expression) {
    return nodes.batchScalar(expression.accept(renumbering));
  }
}
