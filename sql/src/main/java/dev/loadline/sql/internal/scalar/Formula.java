package dev.loadline.sql.internal.scalar;

import dev.loadline.sql.internal.plan.Analysis;
import dev.loadline.sql.internal.plan.Errors;
import dev.loadline.sql.internal.plan.Relation;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.plan.StatementParser;
import dev.loadline.sql.internal.plan.Types;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** One checked and compiled expression over named values. Any thread may use it. */
public final class Formula {

  private static final String ROW = "the row";

  private final RexNode node;
  private final RexBuilder rex;
  private final Scalar scalar;

  private Formula(RexNode node, RexBuilder rex) {
    this.node = node;
    this.rex = rex;
    scalar = new Scalars(rex).compile(node);
  }

  /**
   * Compiles what {@link StatementParser#expression} gave, and uses its nodes up. Throws a {@link
   * StatementException} for a wrong expression.
   */
  public static Formula compile(SqlNode expression, List<Column> inputs) {
    SqlParserPos place = expression.getParserPosition();
    SqlSelect select =
        (SqlSelect)
            StatementParser.query("SELECT 1" + (inputs.isEmpty() ? "" : " FROM \"" + ROW + '"'));
    select.setSelectList(new SqlNodeList(List.of(expression), place));
    List<Relation> tables =
        inputs.isEmpty() ? List.of() : List.of(new Relation(ROW, inputs, List.of()));
    RelNode plan = Analysis.of(select, tables).algebra().rel;
    RexNode node = onlyExpression(plan).orElseThrow(() -> notOfOneRow(place));
    return Errors.translating(tables, () -> new Formula(node, plan.getCluster().getRexBuilder()));
  }

  private static Optional<RexNode> onlyExpression(RelNode plan) {
    return switch (plan) {
      case Project project when isSource(project.getInput()) && project.getProjects().size() == 1 ->
          Optional.of(project.getProjects().getFirst());
      case LogicalValues constant -> Optional.of(constant.getTuples().getFirst().getFirst());
      case TableScan scan -> Optional.of(RexInputRef.of(0, scan.getRowType()));
      default -> Optional.empty();
    };
  }

  private static boolean isSource(RelNode plan) {
    return plan.getInputs().isEmpty();
  }

  private static StatementException notOfOneRow(SqlParserPos place) {
    return Errors.at(place, "An expression sees one row, so it cannot aggregate or query.");
  }

  /** The result's type. There is none for a bare NULL or an interval. */
  public Optional<ColumnType> type() {
    return Types.columnType(node.getType());
  }

  /** The expression as Calcite has it. */
  public RexNode node() {
    return node;
  }

  /** Compiles it for batches of its inputs, and for results of this type. */
  public BatchScalar forBatches(ColumnType result) {
    return new BatchScalar(rex, node, result);
  }

  /**
   * The result, or a {@link StatementException}.
   *
   * @param values one for each input, in its column's Java type; those that it does not read may be
   *     left null
   * @param now what CURRENT_TIMESTAMP and its like give
   */
  public @Nullable Object evaluate(@Nullable Object[] values, Instant now) {
    return scalar.evaluate(values, new Evaluation(now, () -> {}));
  }
}
