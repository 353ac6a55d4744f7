package dev.loadline.sql.internal.dialect;

import dev.loadline.store.Table;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.schema.TransientTable;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * A query that is checked and planned.
 *
 * @param plan has no subqueries, and its filters as near to its tables as they go
 * @param tables those that it reads, by name, in the order in which the plan has them
 */
public record Statement(RelNode plan, List<Output> outputs, Map<String, Table> tables) {

  private static final Pattern UNNAMED = Pattern.compile("EXPR\\$\\d+");

  /** A column of the result, and where the text gives it. */
  public record Output(String name, RelDataType type, SqlParserPos place) {}

  /** Throws a {@link SqlException} for a wrong statement. */
  public static Statement plan(String text, Collection<Table> tables) {
    List<Relation> relations = tables.stream().map(Relation::of).toList();
    Analysis.Checked checked = Analysis.of(Syntax.query(text), relations);
    return Errors.translating(
        relations,
        () -> {
          RelNode plan = Rewrites.apply(checked.algebra().project());
          Map<String, Table> read = new LinkedHashMap<>();
          for (RelOptTable scanned : RelOptUtil.findAllTables(plan)) {
            tables.stream()
                .filter(table -> !isRecursive(scanned) && table.name().equals(nameOf(scanned)))
                .forEach(table -> read.put(table.name(), table));
          }
          return new Statement(plan, outputs(text, checked, plan), read);
        });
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
    String line = text.lines().skip(Math.max(0, place.getLineNum() - 1)).findFirst().orElse("");
    String item =
        place.getLineNum() > 0
                && place.getLineNum() == place.getEndLineNum()
                && place.getEndColumnNum() <= line.length()
            ? line.substring(place.getColumnNum() - 1, place.getEndColumnNum())
            : "";
    boolean isWhole = item.replace("(", "").length() == item.replace(")", "").length();
    return isWhole && Names.isPlain(item) ? item : "column" + (index + 1);
  }
}
