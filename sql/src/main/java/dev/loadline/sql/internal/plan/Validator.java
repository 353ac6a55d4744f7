package dev.loadline.sql.internal.plan;

import dev.loadline.sql.internal.catalog.CatalogFunction;
import java.util.List;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, with a bound on its work, and corrected where it misreads a query. */
final class Validator extends TypingValidator {

  /** Calcite follows a column down through derived tables once for each use, which multiplies. */
  private static final int MOST_LOOKS = 100_000;

  private int looks;

  Validator(
      CalciteCatalogReader catalog, RelDataTypeFactory types, List<CatalogFunction> functions) {
    super(
        SqlOperatorTables.chain(new FunctionTable(), CatalogOperator.tableOf(functions)),
        catalog,
        types,
        SqlValidator.Config.DEFAULT
            .withConformance(StatementParser.CONFORMANCE)
            .withIdentifierExpansion(true));
  }

  /** Binds the query's names, and validates it. It uses the query's nodes up. */
  SqlNode validate(SqlNode query, QueryScope tables) {
    SqlNode bound = NameBinding.apply(SharedNodes.copied(query), tables, this);
    return validate(SharedNodes.copied(performUnconditionalRewrites(bound, false)));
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

  /** A name as it was written, however often it has been replaced since. */
  @Override
  public SqlNode getOriginal(SqlNode node) {
    return super.getOriginal(super.getOriginal(node));
  }
}
