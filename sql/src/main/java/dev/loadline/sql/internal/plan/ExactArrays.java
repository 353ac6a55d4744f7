package dev.loadline.sql.internal.plan;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/**
 * {@code ARRAY[...]} of numbers is a double[], with no nulls and 53 bits. One that a statement
 * takes apart again is a list instead, which keeps each element as it is.
 */
final class ExactArrays {

  private final Set<String> columnsTakenApart = new HashSet<>();

  /** For an operand whose elements are read. */
  SqlNode takenApart(SqlNode array) {
    if (array instanceof SqlIdentifier column) {
      columnsTakenApart.add(nameOf(column));
    }
    return asList(array);
  }

  /** If a column of the statement's own making is taken apart, its subqueries give lists. */
  SqlNode inSubqueries(SqlNode statement) {
    if (Collections.disjoint(columnsTakenApart, aliasesIn(statement))) {
      return statement;
    }
    SqlNode outermost = outermost(statement);
    return requireNonNull(
        statement.accept(
            new SqlShuttle() {
              @Override
              public @Nullable SqlNode visit(SqlCall written) {
                SqlNode call = requireNonNull(super.visit(written));
                if (call instanceof SqlSelect select && !written.equals(outermost)) {
                  select.setSelectList((SqlNodeList) asList(select.getSelectList()));
                }
                return call.getKind() == SqlKind.VALUES ? asList(call) : call;
              }
            }));
  }

  /** Goes through whatever passes a value on unchanged. */
  private static SqlNode asList(SqlNode node) {
    if (node instanceof SqlNodeList list) {
      return new SqlNodeList(
          list.stream().map(ExactArrays::asList).toList(), list.getParserPosition());
    }
    if (!(node instanceof SqlCall call)) {
      return node;
    }
    if (call.getOperator().equals(DeclaredFunctions.ARRAY)) {
      return DeclaredFunctions.LIST.createCall(call.getParserPosition(), call.getOperandList());
    }
    if (Set.of(SqlKind.AS, SqlKind.CASE, SqlKind.VALUES, SqlKind.ROW).contains(call.getKind())
        || DialectExpressions.isCallOf("COALESCE", call)
        || DialectExpressions.isCallOf("||", call)) {
      List<SqlNode> operands = call.getOperandList();
      for (int index = 0; index < operands.size(); index++) {
        if (operands.get(index) != null) {
          call.setOperand(index, asList(operands.get(index)));
        }
      }
    }
    return call;
  }

  private static SqlNode outermost(SqlNode query) {
    return switch (query) {
      case SqlOrderBy sorted -> outermost(sorted.query);
      case SqlWith with -> outermost(with.body);
      default -> query;
    };
  }

  private static Set<String> aliasesIn(SqlNode statement) {
    Set<String> aliases = new HashSet<>();
    statement.accept(
        new SqlBasicVisitor<@Nullable Void>() {
          @Override
          public @Nullable Void visit(SqlCall call) {
            if (call.getKind() == SqlKind.AS) {
              call.getOperandList().stream().skip(1).forEach(name -> aliases.add(nameOf(name)));
            } else if (call instanceof SqlWithItem with && with.columnList != null) {
              with.columnList.forEach(name -> aliases.add(nameOf(name)));
            }
            return super.visit(call);
          }
        });
    return aliases;
  }

  private static String nameOf(SqlNode name) {
    return ((SqlIdentifier) name).names.getLast().toUpperCase(Locale.ROOT);
  }
}
