package dev.loadline.sql.internal.plan;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, with a bound on its work, and corrected where it misreads a query. */
final class Validator extends TypingValidator {

  private static final Set<SqlKind> DIRECTIONS =
      EnumSet.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

  /** Calcite follows a column down through derived tables once for each use, which multiplies. */
  private static final int MOST_LOOKS = 100_000;

  private int looks;

  Validator(CalciteCatalogReader catalog, RelDataTypeFactory types) {
    super(
        new FunctionTable(),
        catalog,
        types,
        SqlValidator.Config.DEFAULT
            .withConformance(StatementParser.CONFORMANCE)
            .withIdentifierExpansion(true));
  }

  @Override
  public @Nullable SelectScope getRawSelectScope(SqlSelect select) {
    if (++looks > MOST_LOOKS) {
      throw Errors.tooComplex();
    }
    return super.getRawSelectScope(select);
  }

  /** Keeps the frame of a window that builds on a named one, which Calcite drops. */
  @Override
  public SqlWindow resolveWindow(SqlNode windowOrName, SqlValidatorScope scope) {
    SqlWindow written =
        windowOrName instanceof SqlIdentifier name
            ? getWindowByName(name, scope)
            : (SqlWindow) windowOrName;
    SqlWindow resolved = super.resolveWindow(windowOrName, scope);
    resolved.setLowerBound(written.getLowerBound());
    resolved.setUpperBound(written.getUpperBound());
    return resolved;
  }

  /** A column of USING means in WHERE what it means in the select list. */
  @Override
  protected void validateWhereClause(SqlSelect select) {
    SqlNode where = select.getWhere();
    SelectScope scope = getRawSelectScope(select);
    if (where != null && scope != null) {
      select.setWhere(
          where.accept(
              replacingNames(
                  name ->
                      tablesWith(name, scope) > 1
                          ? SqlUtil.stripAs(expandSelectExpr(name, scope, select, new HashMap<>()))
                          : name)));
    }
    super.validateWhereClause(select);
  }

  /**
   * Inside an expression of ORDER BY, a column goes before an alias of the same name. So {@code
   * SELECT sum(Pv) AS Pv ... ORDER BY sum(Pv)} is no sum of sums.
   */
  @Override
  protected void validateOrderList(SqlSelect select) {
    SqlNodeList order = select.getOrderList();
    if (order != null) {
      SqlValidatorScope scope = getWhereScope(select);
      SqlShuttle columns =
          replacingNames(
              name -> tablesWith(name, scope) == 1 ? scope.fullyQualify(name).identifier : name);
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

  /** Replaces each name that has no table before it, except within subqueries. */
  private static SqlShuttle replacingNames(Function<SqlIdentifier, SqlNode> replacement) {
    return new SqlShuttle() {
      @Override
      public @Nullable SqlNode visit(SqlCall call) {
        return call.isA(SqlKind.QUERY) ? call : super.visit(call);
      }

      @Override
      public SqlNode visit(SqlIdentifier name) {
        return name.isSimple() ? replacement.apply(name) : name;
      }
    };
  }

  private int tablesWith(SqlIdentifier column, SqlValidatorScope scope) {
    return scope
        .findQualifyingTableNames(column.getSimple(), column, getCatalogReader().nameMatcher())
        .size();
  }
}
