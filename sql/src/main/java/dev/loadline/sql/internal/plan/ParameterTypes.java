package dev.loadline.sql.internal.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/** The types that a query's parameters take from their places. */
final class ParameterTypes {

  private ParameterTypes() {}

  /** One more than the highest parameter's index. */
  static int count(SqlNode query) {
    var counter =
        new SqlBasicVisitor<@Nullable Void>() {
          int count;

          @Override
          public @Nullable Void visit(SqlDynamicParam parameter) {
            count = Math.max(count, parameter.getIndex() + 1);
            return null;
          }
        };
    query.accept(counter);
    return counter.count;
  }

  /** A parameter is text if none of its places asks for anything else. */
  static List<RelDataType> of(int count, RelNode plan) {
    RelDataTypeFactory types = plan.getCluster().getTypeFactory();
    RelDataType text = types.createSqlType(SqlTypeName.VARCHAR);
    List<RelDataType> found = new ArrayList<>(Collections.nCopies(count, text));
    RexShuttle places =
        new RexShuttle() {
          @Override
          public RexNode visitDynamicParam(RexDynamicParam parameter) {
            int index = parameter.getIndex();
            RelDataType known = found.get(index);
            RelDataType own = Types.varying(parameter.getType(), types);
            if (Types.columnType(own).isEmpty()) {
              throw new StatementException(
                  "$%s would have the type %s, which no parameter can. For a length of time, write $%1$s * INTERVAL '1 day'."
                      .formatted(index + 1, Types.describe(own)));
            }
            if (known.equals(text)) {
              found.set(index, own);
            }
            return parameter;
          }
        };
    if (count > 0) {
      Statement.steps(plan).forEach(step -> step.accept(places));
    }
    return List.copyOf(found);
  }
}
