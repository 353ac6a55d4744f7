package dev.loadline.sql.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.catalog.ValueType;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Column types as Calcite's types, and back. Values need no mapping: SQL runs on the Java types of
 * {@link ColumnType.Kind}, with {@link Duration} and {@link Period} for intervals.
 */
public final class Types {

  /** The most digits of a decimal in a column or a result. */
  public static final int MOST_DIGITS = 38;

  /** The most digits of a decimal on its way to a result. */
  public static final int MOST_WORKING_DIGITS = 200;

  /** The decimal places of a timestamp or an instant. */
  public static final int NANOSECONDS = 9;

  private Types() {}

  static RelDataTypeFactory newFactory() {
    return new SqlTypeFactoryImpl(new TypeSystem()) {
      @Override
      public Charset getDefaultCharset() {
        return StandardCharsets.UTF_8;
      }
    };
  }

  static RelDataType of(List<Column> columns, RelDataTypeFactory types) {
    RelDataTypeFactory.Builder row = types.builder();
    for (Column column : columns) {
      row.add(
          column.name(),
          types.createTypeWithNullability(of(column.type(), types), column.nullable()));
    }
    return row.build();
  }

  static RelDataType of(ColumnType type, RelDataTypeFactory types) {
    return switch (type.kind()) {
      case STRING -> types.createSqlType(SqlTypeName.VARCHAR);
      case INT -> types.createSqlType(SqlTypeName.INTEGER);
      case LONG -> types.createSqlType(SqlTypeName.BIGINT);
      case DOUBLE -> types.createSqlType(SqlTypeName.DOUBLE);
      case DECIMAL -> types.createSqlType(SqlTypeName.DECIMAL, type.precision(), type.scale());
      case BOOLEAN -> types.createSqlType(SqlTypeName.BOOLEAN);
      case DATE -> types.createSqlType(SqlTypeName.DATE);
      case TIMESTAMP -> types.createSqlType(SqlTypeName.TIMESTAMP, NANOSECONDS);
      case INSTANT -> types.createSqlType(SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE, NANOSECONDS);
      case DOUBLE_ARRAY -> types.createArrayType(types.createSqlType(SqlTypeName.DOUBLE), -1);
    };
  }

  /** The column type of such values. There is none for an interval, a row or a bare NULL. */
  public static Optional<ColumnType> columnType(RelDataType type) {
    return Optional.ofNullable(
        switch (type.getSqlTypeName()) {
          case CHAR, VARCHAR -> ColumnType.STRING;
          case INTEGER -> ColumnType.INT;
          case BIGINT -> ColumnType.LONG;
          case DOUBLE, FLOAT -> ColumnType.DOUBLE;
          case DECIMAL -> decimal(type);
          case BOOLEAN -> ColumnType.BOOLEAN;
          case DATE -> ColumnType.DATE;
          case TIMESTAMP -> ColumnType.TIMESTAMP;
          case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> ColumnType.INSTANT;
          case ARRAY ->
              isList(type)
                  ? columnType(requireNonNull(type.getComponentType()))
                      .map(any -> ColumnType.STRING)
                      .orElse(null)
                  : ColumnType.DOUBLE_ARRAY;
          default -> null;
        });
  }

  /**
   * Whether it is an array other than a double[], which holds only numbers and no null. A list's
   * values are text, such as <code>{a,NULL}</code>.
   */
  public static boolean isList(RelDataType type) {
    RelDataType element = type.getComponentType();
    return SqlTypeUtil.isArray(type)
        && (requireNonNull(element).isNullable() || !SqlTypeUtil.isNumeric(element));
  }

  /** Of a type that has a {@link #columnType}. */
  public static ValueType valueType(RelDataType type) {
    return new ValueType(
        columnType(isList(type) ? requireNonNull(type.getComponentType()) : type).orElseThrow(),
        isList(type));
  }

  static RelDataType listOf(RelDataType element, RelDataTypeFactory types) {
    return types.createArrayType(
        types.createTypeWithNullability(varying(element, types), true), -1);
  }

  /** The type, without the length that text in quotes has. */
  static RelDataType varying(RelDataType type, RelDataTypeFactory types) {
    return SqlTypeUtil.isCharacter(type) || SqlTypeUtil.isNull(type)
        ? types.createSqlType(SqlTypeName.VARCHAR)
        : type;
  }

  /** What NUMERIC without digits means for a value, which may be text in quotes. */
  static RelDataType numeric(RelDataType from, @Nullable String quoted, RelDataTypeFactory types) {
    int scale =
        SqlTypeUtil.isExactNumeric(from) ? Math.max(0, from.getScale()) : TypeSystem.QUOTIENT_SCALE;
    if (quoted != null && quoted.matches("[+-]?\\d*(\\.\\d{0,37})?")) {
      scale = quoted.contains(".") ? quoted.length() - quoted.indexOf('.') - 1 : 0;
    }
    return types.createSqlType(SqlTypeName.DECIMAL, MOST_DIGITS, Math.min(scale, MOST_DIGITS));
  }

  static boolean hasTimeOfDay(RelDataType interval) {
    return interval.getSqlTypeName().getEndUnit().compareTo(TimeUnit.DAY) > 0;
  }

  public static boolean areComparable(RelDataType one, RelDataType other) {
    return one.getFamily().equals(other.getFamily())
        || SqlTypeUtil.isNull(one)
        || SqlTypeUtil.isNull(other)
        || (SqlTypeUtil.isDatetime(one) && SqlTypeUtil.isDatetime(other))
        || (SqlTypeUtil.isArray(one) && SqlTypeUtil.isArray(other) && isList(one) == isList(other));
  }

  /** The type as a dataset file would spell it. */
  public static String describe(RelDataType type) {
    if (isList(type)) {
      return "array of " + describe(requireNonNull(type.getComponentType()));
    }
    return columnType(type)
        .map(ColumnType::toString)
        .orElseGet(() -> type.getSqlTypeName().getSpaceName().toLowerCase(Locale.ROOT));
  }

  private static ColumnType decimal(RelDataType type) {
    int scale = Math.clamp(type.getScale(), 0, MOST_DIGITS);
    return ColumnType.decimal(
        Math.clamp(type.getPrecision(), Math.max(1, scale), MOST_DIGITS), scale);
  }
}
