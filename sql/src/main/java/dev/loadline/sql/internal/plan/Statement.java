package dev.loadline.sql.internal.plan;

import dev.loadline.sql.internal.catalog.SystemCatalog;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.schema.TransientTable;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * A query that is checked and planned.
 *
 * @param plan has its subqueries as joins and correlations, and its filters as near to its tables
 *     as they go
 * @param tables those that it reads, by name, in the order in which the plan has them
 * @param declared the types that the caller gave to parameters, which count from 0
 */
public record Statement(
    String text,
    RelNode plan,
    List<Output> outputs,
    Map<String, Table> tables,
    List<RelDataType> parameters,
    Map<Integer, ColumnType> declared) {

  private static final Pattern UNNAMED = Pattern.compile("EXPR\\$\\d+");

  /** A column of the result, and where the text gives it. */
  public record Output(String name, RelDataType type, SqlParserPos place) {}

  /** Of a trigger or an assertion. Throws a {@link StatementException} for a wrong statement. */
  public static Statement plan(String text, Collection<Table> tables) {
    SqlNode syntax = StatementParser.query(text);
    QueryOnlySyntax.refuseIn(syntax);
    return plan(text, syntax, tables, null);
  }

  /** The same of a query, which may also have parameters and read the catalog. */
  public static Statement planQuery(String text, Collection<Table> tables) {
    return planQuery(text, tables, Map.of());
  }

  public static Statement planQuery(
      String text, Collection<Table> tables, Map<Integer, ColumnType> declared) {
    return plan(text, StatementParser.query(text), tables, declared);
  }

  /** Only a query has {@code declared}. */
  private static Statement plan(
      String text,
      SqlNode syntax,
      Collection<Table> tables,
      @Nullable Map<Integer, ColumnType> declared) {
    List<Relation> relations = tables.stream().map(Relation::of).toList();
    int parameters = Errors.translating(relations, () -> ParameterTypes.count(syntax));
    Analysis.Checked checked =
        declared == null
            ? Analysis.of(syntax, relations)
            : Analysis.of(syntax, relations, new SystemCatalog(tables), declared);
    return Errors.translating(
        relations,
        () -> {
          RelNode plan = Rewrites.apply(checked.algebra().project());
          Map<String, Table> read = new LinkedHashMap<>();
          for (String name : tablesOf(plan)) {
            tables.stream()
                .filter(table -> table.name().equals(name))
                .forEach(table -> read.put(table.name(), table));
          }
          return new Statement(
              text,
              plan,
              outputs(text, checked, plan),
              read,
              ParameterTypes.of(parameters, plan),
              declared == null ? Map.of() : declared);
        });
  }

  /** Where it asks for the time, if it does. */
  public Optional<SqlParserPos> clock() {
    return steps(plan)
        .flatMap(step -> expressions(step).stream())
        .flatMap(node -> node instanceof RexCall call ? Stream.of(call) : Stream.empty())
        .filter(call -> FunctionTable.CLOCKS.contains(call.getOperator().getName()))
        .map(RexCall::getParserPosition)
        .findFirst();
  }

  /** The calls, windows and outer rows in the step's own expressions, however deep. */
  public static List<RexNode> expressions(RelNode step) {
    List<RexNode> found = new ArrayList<>();
    step.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            found.add(call);
            return super.visitCall(call);
          }

          @Override
          public RexNode visitOver(RexOver over) {
            found.add(over);
            return super.visitOver(over);
          }

          @Override
          public RexNode visitCorrelVariable(RexCorrelVariable outerRow) {
            found.add(outerRow);
            return outerRow;
          }
        });
    return found;
  }

  /** The step, and all that lead to it. */
  public static Stream<RelNode> steps(RelNode last) {
    return Stream.concat(Stream.of(last), last.getInputs().stream().flatMap(Statement::steps));
  }

  /** The names of the dataset's tables that lead to the step. */
  public static List<String> tablesOf(RelNode last) {
    return steps(last)
        .flatMap(
            step -> step instanceof TableScan scan ? Stream.of(scan.getTable()) : Stream.empty())
        .filter(table -> !isRecursive(table))
        .map(Statement::nameOf)
        .distinct()
        .toList();
  }

  public static String nameOf(RelOptTable table) {
    return table.getQualifiedName().getLast();
  }

  /** Whether it stands for the latest rows of a WITH RECURSIVE. */
  public static boolean isRecursive(RelOptTable table) {
    return table.unwrap(TransientTable.class) != null;
  }

  private static List<Output> outputs(String text, Analysis.Checked checked, RelNode plan) {
    List<SqlNode> items = selectList(checked.syntax());
    List<Output> outputs = new ArrayList<>();
    for (RelDataTypeField field : checked.algebra().validatedRowType.getFieldList()) {
      int index = field.getIndex();
      SqlParserPos place =
          index < items.size() ? items.get(index).getParserPosition() : SqlParserPos.ZERO;
      String name =
          UNNAMED.matcher(field.getName()).matches()
              ? written(text, place, index)
              : field.getName();
      outputs.add(new Output(name, plan.getRowType().getFieldList().get(index).getType(), place));
    }
    return outputs;
  }

  private static List<SqlNode> selectList(SqlNode query) {
    return switch (query) {
      case SqlSelect select -> select.getSelectList();
      case SqlWith with -> selectList(with.body);
      case SqlCall call when call.isA(SqlKind.SET_QUERY) -> selectList(call.operand(0));
      default -> List.of();
    };
  }

  /** A column without a name goes by its text, if that fits a line, and else by its number. */
  private static String written(String text, SqlParserPos place, int index) {
    String item = Errors.textAt(place, text);
    boolean isWhole = item.replace("(", "").length() == item.replace(")", "").length();
    return isWhole && Names.isPlain(item) ? item : "column" + (index + 1);
  }
}
