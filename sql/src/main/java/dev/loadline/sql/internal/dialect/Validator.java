package dev.loadline.sql.internal.dialect;

import java.util.EnumSet;
import java.util.Set;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's validator, except that inside an expression of ORDER BY a column goes before an alias
 * of the same name. So {@code SELECT sum(Pv) AS Pv ... ORDER BY sum(Pv)} is no sum of sums. Its
 * work is bounded too.
 */
final class Validator extends SqlValidatorImpl {

  private static final Set<SqlKind> DIRECTIONS =
      EnumSet.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

  /** Calcite follows a column down through derived tables once for each use, which multiplies. */
  private static final int MOST_LOOKS = 100_000;

  private int looks;

  Validator(CalciteCatalogReader catalog, RelDataTypeFactory types) {
    super(
        new Operators(),
        catalog,
        types,
        SqlValidator.Config.DEFAULT
            .withConformance(Syntax.CONFORMANCE)
            .withIdentifierExpansion(true));
  }

  @Override
  public @Nullable SelectScope getRawSelectScope(SqlSelect select) {
    if (++looks > MOST_LOOKS) {
      throw Errors.tooComplex();
    }
    return super.getRawSelectScope(select);
  }

  @Override
  protected void validateOrderList(SqlSelect select) {
    SqlNodeList order = select.getOrderList();
    if (order != null) {
      SqlShuttle columns = qualifying(getWhereScope(select));
      for (int i = 0; i < order.size(); i++) {
        if (!isName(order.get(i))) {
          order.set(i, order.get(i).accept(columns));
        }
      }
    }
    super.validateOrderList(select);
  }

  private static boolean isName(SqlNode item) {
    return item.isA(DIRECTIONS)
        ? isName(((SqlCall) item).operand(0))
        : item instanceof SqlIdentifier;
  }

  /** Puts its table's name before each column of the scope. */
  private SqlShuttle qualifying(SqlValidatorScope scope) {
    return new SqlShuttle() {
      @Override
      public @Nullable SqlNode visit(SqlCall call) {
        return call.isA(SqlKind.QUERY) ? call : super.visit(call);
      }

      @Override
      public SqlNode visit(SqlIdentifier name) {
        return name.isSimple() && tablesWith(name, scope) == 1
            ? scope.fullyQualify(name).identifier
            : name;
      }
    };
  }

  private int tablesWith(SqlIdentifier column, SqlValidatorScope scope) {
    return scope
        .findQualifyingTableNames(column.getSimple(), column, getCatalogReader().nameMatcher())
        .size();
  }
}
