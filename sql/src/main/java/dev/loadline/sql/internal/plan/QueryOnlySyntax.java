package dev.loadline.sql.internal.plan;

import dev.loadline.sql.internal.catalog.SystemCatalog;
import java.util.List;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/** Refuses what only a query may have, in a trigger, an assertion or an expression. */
final class QueryOnlySyntax extends SqlBasicVisitor<@Nullable Void> {

  private QueryOnlySyntax() {}

  static SqlNode refuseIn(SqlNode syntax) {
    return Errors.translating(
        List.of(),
        () -> {
          syntax.accept(new QueryOnlySyntax());
          return syntax;
        });
  }

  @Override
  public @Nullable Void visit(SqlDynamicParam parameter) {
    throw Errors.at(
        parameter.getParserPosition(), "Only a query takes parameters. Write the value here.");
  }

  @Override
  public @Nullable Void visit(SqlIdentifier name) {
    for (String schema : List.of(SystemCatalog.INFORMATION_SCHEMA, SystemCatalog.PG_CATALOG)) {
      if (!name.isSimple() && name.names.getFirst().equalsIgnoreCase(schema)) {
        throw Errors.at(name.getParserPosition(), "Only a query can read " + schema + ".");
      }
    }
    return null;
  }
}
