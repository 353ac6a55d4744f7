package dev.loadline.sql.internal.plan;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/** Refuses, while their positions are known, the forms that Calcite parses and Loadline lacks. */
final class UnsupportedSyntax extends SqlBasicVisitor<@Nullable Void> {

  private static final int MOST_NODES = 100_000;
  private static final int NODES_PER_SELECT = 100;
  private static final int MOST_GROUPING_SETS = 1024;
  private static final Pattern BELOW_A_MILLISECOND = Pattern.compile("\\.\\d{3}0*[1-9]");
  private static final Pattern BELOW_A_NANOSECOND = Pattern.compile("\\.\\d{10}");
  private static final Set<SqlKind> UNSUPPORTED =
      EnumSet.of(
          SqlKind.COLLECTION_TABLE,
          SqlKind.CURSOR,
          SqlKind.EXTEND,
          SqlKind.JDBC_FN,
          SqlKind.LAMBDA,
          SqlKind.MATCH_RECOGNIZE,
          SqlKind.NEW_SPECIFICATION,
          SqlKind.NEXT_VALUE,
          SqlKind.CURRENT_VALUE,
          SqlKind.SNAPSHOT,
          SqlKind.TABLESAMPLE);

  /** Calcite writes these out with their first operand twice, which doubles at each nesting. */
  private static final Set<SqlKind> DOUBLING =
      EnumSet.of(SqlKind.BETWEEN, SqlKind.IN, SqlKind.NOT_IN);

  /** These may read their subquery twice. */
  private static final Set<SqlKind> QUANTIFIED =
      EnumSet.of(SqlKind.IN, SqlKind.NOT_IN, SqlKind.SOME, SqlKind.ALL);

  private int nodes;

  @Override
  public @Nullable Void visit(SqlCall call) {
    nodes += call instanceof SqlSelect ? NODES_PER_SELECT : 1;
    if (nodes > MOST_NODES) {
      throw Errors.tooComplex();
    }
    if (UNSUPPORTED.contains(call.getKind())) {
      throw Errors.unsupported(call.getParserPosition(), call.getKind().name().replace('_', ' '));
    }
    if (call instanceof SqlSelect select
        && select.getGroup() != null
        && groupingSets(select.getGroup()) > MOST_GROUPING_SETS) {
      throw Errors.at(
          select.getGroup().getParserPosition(),
          "GROUP BY makes more than " + MOST_GROUPING_SETS + " grouping sets.");
    }
    if (call.isA(QUANTIFIED) && call.operand(1).isA(SqlKind.QUERY)) {
      call.operand(1).accept(this);
    }
    String name = call.getOperator().getName();
    if (call.operandCount() > 0 && (call.isA(DOUBLING) || name.equalsIgnoreCase("NULLIF"))) {
      call.operand(0).accept(this);
    } else if (call.operandCount() > 0 && name.equalsIgnoreCase("COALESCE")) {
      call.getOperandList().subList(0, call.operandCount() - 1).forEach(each -> each.accept(this));
    }
    return super.visit(call);
  }

  @Override
  public @Nullable Void visit(SqlLiteral literal) {
    if (literal instanceof SqlIntervalLiteral
        && BELOW_A_MILLISECOND.matcher(String.valueOf(literal.getValue())).find()) {
      throw Errors.at(
          literal.getParserPosition(),
          "An interval counts whole milliseconds. Use TIMESTAMPADD for less.");
    }
    if (literal instanceof SqlUnknownLiteral time
        && BELOW_A_NANOSECOND.matcher(time.getValue()).find()) {
      throw Errors.at(literal.getParserPosition(), "A time has at most 9 decimal places.");
    }
    return null;
  }

  /** No fewer than the sets that the items multiply out to. */
  private static double groupingSets(List<SqlNode> items) {
    double sets = 1;
    for (SqlNode item : items) {
      List<SqlNode> parts = item instanceof SqlCall call ? call.getOperandList() : List.of();
      sets *=
          switch (item.getKind()) {
            case CUBE -> Math.pow(2, parts.size());
            case ROLLUP -> parts.size() + 1;
            case GROUPING_SETS ->
                parts.stream().mapToDouble(part -> groupingSets(List.of(part))).sum();
            case GROUP_BY_DISTINCT -> groupingSets(parts);
            default -> 1;
          };
    }
    return sets;
  }
}
