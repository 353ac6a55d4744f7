package dev.loadline.sql.internal.scalar;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.plan.Types;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Converts values between types. A value that does not fit is a {@link BadValueException}. */
public final class Casts {

  private static final int DATE_LENGTH = "2026-01-31".length();

  private static final Pattern WITHOUT_ZONE = Pattern.compile("[\\d-]+[ T][\\d:.]+");

  private Casts() {}

  /** The conversion that loses nothing, except that a double is the nearest one. */
  public static UnaryOperator<Object> losslessTo(RelDataType type) {
    ColumnType target = Types.columnType(type).orElse(null);
    if (target == null) {
      return value -> value;
    }
    if (Types.isList(type)) {
      return value ->
          value instanceof String ? value : SqlArrays.of(SqlArrays.untyped(value), type);
    }
    int scale = type.getScale();
    return switch (target.kind()) {
      case STRING -> value -> value instanceof String ? value : Times.text(value);
      case DOUBLE -> Casts::real;
      case DECIMAL -> value -> widened(decimal(value, target), scale);
      case DATE, TIMESTAMP, INSTANT -> value -> time(value, target);
      case DOUBLE_ARRAY -> SqlArrays::vector;
      case INT, LONG -> target::convert;
      case BOOLEAN -> Casts::truth;
    };
  }

  /** The value as a column's type. Unlike in arithmetic, even a double must hold it exactly. */
  public static Object toColumn(Object value, ColumnType type) {
    if (type.kind() == ColumnType.Kind.DOUBLE
        && value instanceof Number number
        && !(value instanceof Double)
        && !readsBack(number)) {
      throw new BadValueException(Values.text(value), type, "it has too many digits");
    }
    return Times.isTime(value) ? time(value, type) : type.convert(value);
  }

  /** The expression without the conversions around it that keep values apart and in order. */
  public static RexNode unwidened(RexNode node) {
    if (!(node instanceof RexCall cast && cast.isA(SqlKind.CAST))) {
      return node;
    }
    RexNode operand = cast.getOperands().getFirst();
    RelDataType from = operand.getType();
    RelDataType to = cast.getType();
    boolean keeps =
        from.getSqlTypeName() == to.getSqlTypeName()
            || (SqlTypeUtil.isExactNumeric(from) && SqlTypeUtil.isExactNumeric(to))
            || (SqlTypeUtil.isCharacter(from) && SqlTypeUtil.isCharacter(to))
            || (SqlTypeUtil.isDatetime(from) && SqlTypeUtil.isDatetime(to));
    return keeps ? unwidened(operand) : node;
  }

  /** A CAST that the validator added. The conversion of every call's result does the rest. */
  static Object added(Arguments call) {
    RelDataType type = call.resultType();
    return Types.isList(type) ? SqlArrays.of(SqlArrays.untyped(call.get(0)), type) : call.get(0);
  }

  /** A CAST that the user wrote: it rounds numbers half away from zero, and cuts times. */
  static Object written(Arguments call) {
    RelDataType type = call.resultType();
    ColumnType target = Types.columnType(type).orElseThrow();
    if (SqlTypeUtil.isArray(type)) {
      return added(call);
    }
    Object value =
        call.get(0) instanceof Boolean truth && SqlTypeUtil.isNumeric(type)
            ? (truth ? 1 : 0)
            : call.get(0);
    if (value instanceof String text && target.kind() != ColumnType.Kind.STRING) {
      value = text.strip();
    }
    return switch (target.kind()) {
      case STRING -> within(Times.text(value), type.getPrecision());
      case INT, LONG, DECIMAL ->
          target.convert(decimal(value, target).setScale(target.scale(), RoundingMode.HALF_UP));
      case DATE ->
          Times.inUtc(
                  value instanceof String text && text.contains(":")
                      ? ColumnType.DATE.convert(text.split("[ T]", -1)[0])
                      : Times.isTime(value) ? value : target.convert(value))
              .toLocalDate();
      case TIMESTAMP, INSTANT -> cut(Times.inUtc(time(value, target)), type.getPrecision());
      case BOOLEAN -> value instanceof Number number ? number.doubleValue() != 0 : truth(value);
      case DOUBLE -> value instanceof String ? real(value) : target.convert(value);
      case DOUBLE_ARRAY -> target.convert(value);
    };
  }

  static @Nullable Object writtenOrNull(Arguments call) {
    try {
      return losslessTo(call.resultType()).apply(written(call));
    } catch (BadValueException | StatementException e) {
      return null;
    }
  }

  /** A double counts as the shortest decimal that reads back as it. */
  public static BigDecimal exact(Number number) {
    return switch (number) {
      case BigDecimal decimal -> decimal;
      case Double real -> BigDecimal.valueOf(real);
      default -> BigDecimal.valueOf(number.longValue());
    };
  }

  /** Text is read as PostgreSQL reads it. */
  private static Object truth(Object value) {
    return switch (value instanceof String text ? text.toLowerCase(Locale.ROOT) : "") {
      case "t", "y", "yes", "on", "1" -> true;
      case "f", "n", "no", "off", "0" -> false;
      default -> ColumnType.BOOLEAN.convert(value);
    };
  }

  private static Object real(Object value) {
    return switch (value instanceof String text ? text.toLowerCase(Locale.ROOT) : "") {
      case "nan" -> Double.NaN;
      case "inf", "infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default ->
          value instanceof Number number ? number.doubleValue() : ColumnType.DOUBLE.convert(value);
    };
  }

  private static boolean readsBack(Number number) {
    BigDecimal exact = exact(number);
    double nearest = exact.doubleValue();
    return exact.compareTo(exact(nearest)) == 0 || exact.compareTo(new BigDecimal(nearest)) == 0;
  }

  private static BigDecimal decimal(Object value, ColumnType target) {
    if (value instanceof Number number && !(value instanceof Double)) {
      return exact(number);
    }
    String text = Values.text(value);
    if (!text.matches("[+-]?(\\d{1,200}(\\.\\d{0,200})?|\\.\\d{1,200})([eE][+-]?\\d{1,3})?")) {
      throw new BadValueException(text, target, "");
    }
    return new BigDecimal(text);
  }

  /** At the scale, or at a finer one if the number needs it. */
  private static BigDecimal widened(BigDecimal number, int scale) {
    BigDecimal scaled =
        number.setScale(
            number.scale() <= scale ? scale : Math.max(scale, number.stripTrailingZeros().scale()));
    if (Math.max(scaled.precision(), scaled.scale()) > Types.MOST_WORKING_DIGITS) {
      throw new StatementException(
          "A decimal has grown past %s digits. Round it.".formatted(Types.MOST_WORKING_DIGITS));
    }
    return scaled;
  }

  private static Object time(Object value, ColumnType target) {
    if (value instanceof String text && text.length() == DATE_LENGTH) {
      return time(ColumnType.DATE.convert(text), target);
    }
    if (value instanceof String text
        && target.kind() == ColumnType.Kind.INSTANT
        && WITHOUT_ZONE.matcher(text).matches()) {
      return time(ColumnType.TIMESTAMP.convert(text), target);
    }
    if (value instanceof String text
        && target.kind() == ColumnType.Kind.DATE
        && WITHOUT_ZONE.matcher(text).matches()) {
      return time(ColumnType.TIMESTAMP.convert(text), target);
    }
    if (!Times.isTime(value)) {
      return target.convert(value);
    }
    LocalDateTime time = Times.inUtc(value);
    return switch (target.kind()) {
      case TIMESTAMP -> time;
      case INSTANT -> time.toInstant(ZoneOffset.UTC);
      default -> {
        if (time.toLocalTime().toNanoOfDay() != 0) {
          throw new BadValueException(Values.text(value), target, "it has a time of day");
        }
        yield time.toLocalDate();
      }
    };
  }

  private static LocalDateTime cut(LocalDateTime time, int places) {
    int step = (int) Math.pow(10, Types.NANOSECONDS - places);
    return time.minusNanos(time.getLong(ChronoField.NANO_OF_SECOND) % step);
  }

  private static String within(String text, int length) {
    if (length >= 0 && text.codePointCount(0, text.length()) > length) {
      throw new BadValueException(
          text, ColumnType.STRING, "it is longer than " + length + " characters; LEFT cuts text");
    }
    return text;
  }
}
