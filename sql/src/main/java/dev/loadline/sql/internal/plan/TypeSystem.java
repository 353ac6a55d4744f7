package dev.loadline.sql.internal.plan;

import java.math.RoundingMode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Types wide enough that Calcite never gives up a digit to make a result fit. */
final class TypeSystem extends RelDataTypeSystemImpl {

  /** The fewest decimal places of a quotient or a mean of decimals. */
  static final int QUOTIENT_SCALE = 12;

  @Override
  public int getMaxPrecision(SqlTypeName type) {
    return switch (type) {
      case DECIMAL -> Types.MOST_WORKING_DIGITS;
      case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> Types.NANOSECONDS;
      case CHAR, VARCHAR -> Integer.MAX_VALUE;
      default -> super.getMaxPrecision(type);
    };
  }

  @Override
  public int getDefaultPrecision(SqlTypeName type) {
    return switch (type) {
      case DECIMAL -> Types.MOST_DIGITS;
      case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> Types.NANOSECONDS;
      default ->
          SqlTypeName.INTERVAL_TYPES.contains(type)
              ? SqlTypeName.MAX_INTERVAL_START_PRECISION
              : super.getDefaultPrecision(type);
    };
  }

  @Override
  public int getMaxScale(SqlTypeName type) {
    return type == SqlTypeName.DECIMAL ? Types.MOST_WORKING_DIGITS : super.getMaxScale(type);
  }

  @Override
  public RoundingMode roundingMode() {
    return RoundingMode.HALF_UP;
  }

  @Override
  public boolean shouldConvertRaggedUnionTypesToVarying() {
    return true;
  }

  @Override
  public RelDataType deriveSumType(RelDataTypeFactory types, RelDataType argument) {
    if (SqlTypeUtil.isDecimal(argument)) {
      int digits = Math.max(Types.MOST_DIGITS, argument.getPrecision());
      return like(types, argument, decimal(types, digits, argument.getScale()));
    }
    return SqlTypeUtil.isIntType(argument)
        ? like(types, argument, types.createSqlType(SqlTypeName.BIGINT))
        : argument;
  }

  @Override
  public RelDataType deriveAvgAggType(RelDataTypeFactory types, RelDataType argument) {
    if (SqlTypeUtil.isDecimal(argument)) {
      int scale = Math.max(QUOTIENT_SCALE, argument.getScale());
      return like(types, argument, decimal(types, wholeDigits(argument) + scale, scale));
    }
    return like(types, argument, types.createSqlType(SqlTypeName.DOUBLE));
  }

  @Override
  public @Nullable RelDataType deriveDecimalDivideType(
      RelDataTypeFactory types, RelDataType dividend, RelDataType divisor) {
    if (super.deriveDecimalDivideType(types, dividend, divisor) == null) {
      return null;
    }
    int scale = Math.max(QUOTIENT_SCALE, Math.max(dividend.getScale(), divisor.getScale()));
    return decimal(types, wholeDigits(dividend) + divisor.getScale() + scale, scale);
  }

  private static int wholeDigits(RelDataType type) {
    return type.getPrecision() - type.getScale();
  }

  private static RelDataType decimal(RelDataTypeFactory types, int digits, int scale) {
    return types.createSqlType(
        SqlTypeName.DECIMAL, Math.min(digits, Types.MOST_WORKING_DIGITS), scale);
  }

  private static RelDataType like(RelDataTypeFactory types, RelDataType model, RelDataType type) {
    return types.createTypeWithNullability(type, model.isNullable());
  }
}
