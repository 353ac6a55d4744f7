package dev.loadline.sql.internal.catalog;

import static dev.loadline.sql.internal.catalog.CatalogTable.row;
import static dev.loadline.sql.internal.catalog.SystemCatalog.LOADLINE;
import static dev.loadline.sql.internal.catalog.SystemCatalog.PUBLIC;

import dev.loadline.sql.internal.catalog.SystemCatalog.NumberedTable;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The standard's tables about tables, with PostgreSQL's names for types. */
final class InformationSchema {
  private static final String OF_TABLE = "table_catalog table_schema table_name ";
  private static final String OF_CONSTRAINT =
      "constraint_catalog constraint_schema constraint_name ";
  private static final int NANOSECOND_DIGITS = 9;

  private InformationSchema() {}

  static List<CatalogTable> of(List<NumberedTable> tables) {
    return List.of(
        table(
            "schemata",
            "catalog_name schema_name schema_owner=loadline",
            () -> SystemCatalog.SCHEMAS.values().stream().map(name -> row(LOADLINE, name))),
        table(
            "tables",
            OF_TABLE + "table_type is_insertable_into=NO is_typed=NO",
            () -> tables.stream().map(each -> row(LOADLINE, PUBLIC, each.name(), "BASE TABLE"))),
        table(
            "columns",
            OF_TABLE
                + """
                column_name ordinal_position:int column_default is_nullable data_type
                character_maximum_length:int numeric_precision:int numeric_scale:int
                datetime_precision:int udt_name udt_schema=pg_catalog character_octet_length:int
                collation_name domain_name is_identity=NO is_generated=NEVER is_updatable=NO""",
            () ->
                tables.stream()
                    .flatMap(each -> each.table().columns().stream().map(c -> describe(each, c)))),
        table(
            "table_constraints",
            OF_CONSTRAINT + OF_TABLE + "constraint_type is_deferrable=NO initially_deferred=NO",
            () -> tables.stream().map(each -> ofKey(each, "PRIMARY KEY"))),
        table(
            "key_column_usage",
            OF_CONSTRAINT
                + OF_TABLE
                + "column_name ordinal_position:int position_in_unique_constraint:int",
            () -> tables.stream().flatMap(InformationSchema::keyColumns)),
        table("views", OF_TABLE + "view_definition", Stream::empty),
        table(
            "referential_constraints",
            OF_CONSTRAINT
                + "unique_constraint_catalog unique_constraint_schema unique_constraint_name"
                + " match_option update_rule delete_rule",
            Stream::empty));
  }

  private static CatalogTable table(
      String name, String definition, Supplier<Stream<List<@Nullable Object>>> rows) {
    return new CatalogTable(SystemCatalog.INFORMATION_SCHEMA, name, definition, rows);
  }

  private static Stream<List<@Nullable Object>> keyColumns(NumberedTable owner) {
    List<String> key = owner.table().key();
    return key.stream().map(name -> ofKey(owner, name, key.indexOf(name) + 1));
  }

  private static List<@Nullable Object> ofKey(NumberedTable owner, Object... more) {
    List<@Nullable Object> row =
        row(LOADLINE, PUBLIC, owner.keyName(), LOADLINE, PUBLIC, owner.name());
    row.addAll(List.of(more));
    return row;
  }

  private static List<@Nullable Object> describe(NumberedTable owner, Column column) {
    ColumnType type = column.type();
    ValueType value = ValueType.of(type);
    return row(
        LOADLINE,
        PUBLIC,
        owner.name(),
        column.name(),
        owner.numberOf(column.name()),
        null,
        column.nullable() ? "YES" : "NO",
        value.isArray() ? "ARRAY" : value.postgres().written(false, -1),
        null,
        switch (type.kind()) {
          case INT -> Integer.SIZE;
          case LONG -> Long.SIZE;
          case DOUBLE -> Double.PRECISION;
          case DECIMAL -> type.precision();
          default -> null;
        },
        switch (type.kind()) {
          case INT, LONG, DECIMAL -> type.scale();
          default -> null;
        },
        switch (type.kind()) {
          case DATE -> 0;
          case TIMESTAMP, INSTANT -> NANOSECOND_DIGITS;
          default -> null;
        },
        value.postgres().ownName(value.isArray()));
  }
}
