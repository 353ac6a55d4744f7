package dev.loadline.sql.internal.plan;

import com.google.common.collect.ImmutableList;
import dev.loadline.sql.internal.catalog.CatalogTable;
import dev.loadline.sql.internal.catalog.SystemCatalog;
import dev.loadline.store.ColumnType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/** Shows the catalog's tables to Calcite. Their rows are constants of the plan. */
final class CatalogSchemas {
  private CatalogSchemas() {}

  /** Those of pg_catalog need no schema's name, unless a table in the root has theirs. */
  static void addTo(CalciteSchema root, List<CatalogTable> tables) {
    Map<String, CalciteSchema> schemas = new HashMap<>();
    for (CatalogTable table : tables) {
      Constants constants = new Constants(table);
      schemas
          .computeIfAbsent(table.schema(), name -> root.add(name, new AbstractSchema()))
          .add(table.name(), constants);
      if (table.schema().equals(SystemCatalog.PG_CATALOG)
          && root.getTable(table.name(), false) == null) {
        root.add(table.name(), constants);
      }
    }
  }

  private static final class Constants extends AbstractTable implements TranslatableTable {
    private final CatalogTable source;

    Constants(CatalogTable source) {
      this.source = source;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      return rowType(types, false);
    }

    /** No literal is a list, so lists are cast from text. */
    @Override
    public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable table) {
      RexBuilder rex = context.getCluster().getRexBuilder();
      RelDataType stored = rowType(rex.getTypeFactory(), true);
      RelNode values =
          LogicalValues.create(
              context.getCluster(),
              stored,
              source
                  .rows()
                  .map((List<@Nullable Object> row) -> literals(row, stored, rex))
                  .collect(ImmutableList.toImmutableList()));
      List<RexNode> columns = new ArrayList<>();
      for (RelDataTypeField field : table.getRowType().getFieldList()) {
        RexNode value = rex.makeInputRef(values, field.getIndex());
        columns.add(
            Types.isList(field.getType())
                ? rex.makeAbstractCast(field.getType(), value, false)
                : value);
      }
      return LogicalProject.create(values, List.of(), columns, table.getRowType(), Set.of());
    }

    private RelDataType rowType(RelDataTypeFactory types, boolean listsAsText) {
      RelDataTypeFactory.Builder row = types.builder();
      for (CatalogTable.Attribute each : source.attributes()) {
        RelDataType type = Types.of(each.type().type(), types);
        if (each.type().isList()) {
          type = listsAsText ? Types.of(ColumnType.STRING, types) : Types.listOf(type, types);
        }
        row.add(each.name(), types.createTypeWithNullability(type, true));
      }
      return row.build();
    }

    private static ImmutableList<RexLiteral> literals(
        List<@Nullable Object> row, RelDataType type, RexBuilder rex) {
      return type.getFieldList().stream()
          .map(
              field ->
                  switch (row.get(field.getIndex())) {
                    case null -> rex.makeNullLiteral(field.getType());
                    case Boolean truth -> rex.makeLiteral(truth);
                    case Number number ->
                        rex.makeExactLiteral(BigDecimal.valueOf(number.longValue()));
                    case Object text -> rex.makeLiteral((String) text);
                  })
          .collect(ImmutableList.toImmutableList());
    }
  }
}
