package dev.loadline.sql.internal.plan;

import com.google.common.collect.ImmutableList;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/**
 * The standard's tables about tables, with PostgreSQL's names for types. Their rows are constants.
 */
final class InformationSchema {

  static final String NAME = "information_schema";

  /** The schema of the dataset's tables. */
  static final String PUBLIC = "public";

  static final String CATALOG = "loadline";

  private static final String OF_TABLE = "table_catalog table_schema table_name ";

  /** The names of a type in data_type and in udt_name, and the bits of a binary number. */
  private record TypeNames(String standard, String own, @Nullable Integer bits) {}

  private InformationSchema() {}

  /** Gives the root, which has the dataset's tables, the two schemas. */
  static void addTo(CalciteSchema root, List<Relation> tables) {
    CalciteSchema own = root.add(PUBLIC, new AbstractSchema());
    for (Relation table : tables) {
      own.add(table.name(), Objects.requireNonNull(root.getTable(table.name(), true)).getTable());
    }
    CalciteSchema schema = root.add(NAME, new AbstractSchema());
    schema.add(
        "schemata",
        new Constants(
            "catalog_name schema_name", () -> Stream.of(row(CATALOG, PUBLIC), row(CATALOG, NAME))));
    schema.add(
        "tables",
        new Constants(
            OF_TABLE + "table_type",
            () -> tables.stream().map(table -> row(CATALOG, PUBLIC, table.name(), "BASE TABLE"))));
    schema.add(
        "columns",
        new Constants(
            OF_TABLE
                + "column_name #ordinal_position column_default is_nullable data_type"
                + " #character_maximum_length #numeric_precision #numeric_scale #datetime_precision"
                + " udt_name",
            () ->
                tables.stream()
                    .flatMap(table -> table.columns().stream().map(c -> describe(table, c)))));
    schema.add(
        "table_constraints",
        new Constants(
            "constraint_catalog constraint_schema constraint_name " + OF_TABLE + "constraint_type",
            () -> tables.stream().map(table -> ofKey(table, "PRIMARY KEY"))));
    schema.add(
        "key_column_usage",
        new Constants(
            "constraint_catalog constraint_schema constraint_name "
                + OF_TABLE
                + "column_name #ordinal_position",
            () ->
                tables.stream()
                    .flatMap(
                        table ->
                            table.key().stream()
                                .map(name -> ofKey(table, name, table.key().indexOf(name) + 1)))));
  }

  private static List<@Nullable Object> ofKey(Relation table, Object... more) {
    List<@Nullable Object> row =
        row(CATALOG, PUBLIC, table.name() + "_pkey", CATALOG, PUBLIC, table.name());
    row.addAll(List.of(more));
    return row;
  }

  private static List<@Nullable Object> describe(Relation table, Column column) {
    ColumnType type = column.type();
    TypeNames names = names(type);
    boolean isDecimal = type.kind() == ColumnType.Kind.DECIMAL;
    return row(
        CATALOG,
        PUBLIC,
        table.name(),
        column.name(),
        table.columns().indexOf(column) + 1,
        null,
        column.nullable() ? "YES" : "NO",
        names.standard(),
        null,
        isDecimal ? (Integer) type.precision() : names.bits(),
        isDecimal || names.own().startsWith("int") ? type.scale() : null,
        switch (type.kind()) {
          case DATE -> 0;
          case TIMESTAMP, INSTANT -> Types.NANOSECONDS;
          default -> null;
        },
        names.own());
  }

  private static TypeNames names(ColumnType type) {
    return switch (type.kind()) {
      case STRING -> new TypeNames("text", "text", null);
      case INT -> new TypeNames("integer", "int4", Integer.SIZE);
      case LONG -> new TypeNames("bigint", "int8", Long.SIZE);
      case DOUBLE -> new TypeNames("double precision", "float8", Double.PRECISION);
      case DECIMAL -> new TypeNames("numeric", "numeric", null);
      case BOOLEAN -> new TypeNames("boolean", "bool", null);
      case DATE -> new TypeNames("date", "date", null);
      case TIMESTAMP -> new TypeNames("timestamp without time zone", "timestamp", null);
      case INSTANT -> new TypeNames("timestamp with time zone", "timestamptz", null);
      case DOUBLE_ARRAY -> new TypeNames("ARRAY", "_float8", null);
    };
  }

  private static List<@Nullable Object> row(@Nullable Object... values) {
    List<@Nullable Object> row = new ArrayList<>();
    for (Object value : values) {
      row.add(value);
    }
    return row;
  }

  /** Its columns are text, but for the whole numbers whose names are written with # first. */
  private static final class Constants extends AbstractTable implements TranslatableTable {
    private final String names;
    private final Supplier<Stream<List<@Nullable Object>>> rows;

    Constants(String names, Supplier<Stream<List<@Nullable Object>>> rows) {
      this.names = names;
      this.rows = rows;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      return Types.of(
          Stream.of(names.split(" ", -1))
              .map(
                  name ->
                      new Column(
                          name.replace("#", ""),
                          name.startsWith("#") ? ColumnType.INT : ColumnType.STRING,
                          true))
              .toList(),
          types);
    }

    @Override
    public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable table) {
      RexBuilder rex = context.getCluster().getRexBuilder();
      RelDataType type = table.getRowType();
      return LogicalValues.create(
          context.getCluster(),
          type,
          rows.get()
              .map((List<@Nullable Object> row) -> literals(row, type, rex))
              .collect(ImmutableList.toImmutableList()));
    }

    private static ImmutableList<RexLiteral> literals(
        List<@Nullable Object> row, RelDataType type, RexBuilder rex) {
      return type.getFieldList().stream()
          .map(
              field ->
                  switch (row.get(field.getIndex())) {
                    case null -> rex.makeNullLiteral(field.getType());
                    case Integer number -> rex.makeExactLiteral(BigDecimal.valueOf(number));
                    case Object text -> rex.makeLiteral((String) text);
                  })
          .collect(ImmutableList.toImmutableList());
    }
  }
}
