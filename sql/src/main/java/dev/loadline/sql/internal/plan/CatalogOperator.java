package dev.loadline.sql.internal.plan;

import dev.loadline.sql.internal.catalog.CatalogFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCallBinding;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.util.SqlOperatorTables;

/** A function of the catalog. It brings its own code, which knows the dataset's tables. */
public final class CatalogOperator extends SqlFunction {
  private final Signatures signatures;
  private final List<CatalogFunction> forms;

  private CatalogOperator(String name, Signatures signatures, List<CatalogFunction> forms) {
    super(
        name,
        SqlKind.OTHER_FUNCTION,
        signatures,
        signatures,
        signatures,
        SqlFunctionCategory.NUMERIC);
    this.signatures = signatures;
    this.forms = forms;
  }

  static SqlOperatorTable tableOf(List<CatalogFunction> functions) {
    List<SqlOperator> operators = new ArrayList<>();
    functions.stream()
        .collect(Collectors.groupingBy(each -> Signature.parse(each.signature()).name()))
        .forEach(
            (name, forms) -> {
              List<Signature> all =
                  forms.stream().map(each -> Signature.parse(each.signature())).toList();
              operators.add(new CatalogOperator(name, new Signatures(all, null), forms));
            });
    return SqlOperatorTables.of(operators);
  }

  /** The code of the form that the call fits. */
  public CatalogFunction.Body bodyFor(RexCall call, RelDataTypeFactory types) {
    Signature fitting =
        signatures
            .match(new RexCallBinding(types, this, call.getOperands(), List.of()))
            .orElseThrow()
            .signature();
    return forms.get(signatures.all().indexOf(fitting)).body();
  }
}
