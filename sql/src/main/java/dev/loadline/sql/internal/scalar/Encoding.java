package dev.loadline.sql.internal.scalar;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.plan.Errors;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.plan.Types;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.aggregate.VarianceAccumulator;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.SortableDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * How the values of a SQL type travel in vectors. Whatever the type, two values compare as their
 * cells do.
 *
 * <pre>
 * an interval of days and time: as an instant, so long after the epoch
 * an interval of months:        a long
 * a decimal of over 38 digits:  text; see {@link SortableDecimal}
 * a bare NULL:                  a boolean
 * </pre>
 *
 * @param type that of the vectors, but for a decimal's precision, which leaves their form the same
 * @param scale a decimal's
 */
public record Encoding(ColumnType type, Family family, int scale) {
  /** What the cells stand for. */
  public enum Family {
    COLUMN,
    DURATION,
    MONTHS,
    LONG_DECIMAL,
    /** Nothing but nulls can travel. */
    NONE
  }

  public static Encoding of(ColumnType type) {
    return new Encoding(type, Family.COLUMN, type.scale());
  }

  public static Encoding of(RelDataType type) {
    if (SqlTypeName.YEAR_INTERVAL_TYPES.contains(type.getSqlTypeName())) {
      return new Encoding(ColumnType.LONG, Family.MONTHS, 0);
    }
    if (SqlTypeName.DAY_INTERVAL_TYPES.contains(type.getSqlTypeName())) {
      return new Encoding(ColumnType.INSTANT, Family.DURATION, 0);
    }
    if (SqlTypeUtil.isDecimal(type)) {
      int digits = Math.max(type.getPrecision(), type.getScale());
      return digits > Types.MOST_DIGITS || type.getScale() < 0
          ? new Encoding(ColumnType.STRING, Family.LONG_DECIMAL, type.getScale())
          : of(
              ColumnType.decimal(
                  digits > Kernels.SHORT_DIGITS ? Types.MOST_DIGITS : Kernels.SHORT_DIGITS,
                  type.getScale()));
    }
    return Types.columnType(type)
        .map(Encoding::of)
        .orElseGet(() -> new Encoding(ColumnType.BOOLEAN, Family.NONE, 0));
  }

  public static List<Encoding> ofFields(RelDataType rowType) {
    return rowType.getFieldList().stream().map(field -> of(field.getType())).toList();
  }

  /** The row's value, as a {@link Scalar} takes it. */
  public @Nullable Object get(Vector vector, int row) {
    Object cell = vector.get(row);
    if (cell == null) {
      return null;
    }
    return switch (family) {
      case COLUMN, NONE -> cell;
      case DURATION -> Duration.ofSeconds(vector.values()[row], vector.extras()[row]);
      case MONTHS -> Period.ofMonths((int) vector.values()[row]);
      case LONG_DECIMAL -> SortableDecimal.parse((String) cell, scale);
    };
  }

  /** The double that is nearest to the row's number, which is not null. */
  public double real(Vector vector, int row) {
    return family == Family.COLUMN
        ? VarianceAccumulator.realAt(vector, row, scale)
        : ((Number) requireNonNull(get(vector, row))).doubleValue();
  }

  /** Appends a {@link Scalar}'s value, or throws a {@link StatementException}. */
  public void add(Vector vector, @Nullable Object value) {
    try {
      vector.value(value == null ? null : cell(value));
    } catch (BadValueException e) {
      throw failure(e);
    }
  }

  static StatementException failure(BadValueException misfit) {
    return new StatementException(misfit.getMessage() + ". CAST it to a type that it fits.");
  }

  /** The value in the Java type of the vectors, or a {@link BadValueException}. */
  Object cell(Object value) {
    return switch (family) {
      case COLUMN -> Casts.toColumn(value, type);
      case DURATION -> {
        Duration time = (Duration) value;
        yield Instant.ofEpochSecond(time.getSeconds(), time.getNano());
      }
      case MONTHS -> ((Period) value).toTotalMonths();
      case LONG_DECIMAL -> SortableDecimal.text(Casts.exact((Number) value));
      case NONE -> throw Errors.unsupported(SqlParserPos.ZERO, "A column of this type");
    };
  }
}
