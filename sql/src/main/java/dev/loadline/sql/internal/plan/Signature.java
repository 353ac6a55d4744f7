package dev.loadline.sql.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.loadline.store.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexCallBinding;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * One way to call a function, written {@code NAME(slot, slot) result}.
 *
 * <p>A slot is a column type or a family: {@code number}, {@code time}, {@code interval}, {@code
 * hours} for one with a time of day, {@code array}, {@code any}, or {@code list} for an array of
 * the first operand's kind. The last may end in {@code ...}. A null or a parameter fits any slot,
 * and text in quotes those of times and arrays; each then has the slot's type.
 *
 * <p>A result is a column type, {@code interval}, {@code $n} for the type of an operand, or one of
 * the rules in {@link #result}. With {@code []} it is an array of that. It is null if an operand
 * is, and with {@code ?} at other times too.
 */
record Signature(String name, List<String> slots, String result) {

  private static final Pattern WRITTEN = Pattern.compile("(\\S+)\\((.*)\\) (\\S+)");
  private static final Pattern TIME_TEXT = Pattern.compile("\\s*\\d+-");
  private static final Pattern ARRAY_TEXT = Pattern.compile("\\s*[{\\[]");
  private static final String MORE = "...";

  static Signature parse(String line) {
    Matcher parts = WRITTEN.matcher(line);
    if (!parts.matches()) {
      throw new IllegalArgumentException(line);
    }
    return new Signature(
        parts.group(1),
        parts.group(2).isEmpty() ? List.of() : List.of(parts.group(2).split(", ", -1)),
        parts.group(3));
  }

  /** The types that the operands have in this call, if they fit. */
  Optional<List<RelDataType>> operandTypes(SqlOperatorBinding call) {
    int count = call.getOperandCount();
    boolean isOpen = !slots.isEmpty() && slots.getLast().endsWith(MORE);
    if (count < slots.size() || (count > slots.size() && !isOpen)) {
      return Optional.empty();
    }
    List<RelDataType> types = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String slot = slots.get(Math.min(i, slots.size() - 1)).replace(MORE, "");
      RelDataType type = fitted(slot, call, i, types);
      if (type == null) {
        return Optional.empty();
      }
      types.add(type);
    }
    return Optional.of(types);
  }

  RelDataType result(SqlOperatorBinding call, List<RelDataType> operands) {
    RelDataTypeFactory types = call.getTypeFactory();
    String rule = result.replace("?", "");
    boolean isList = rule.endsWith("[]") && !rule.equals("double[]");
    rule = isList ? rule.substring(0, rule.length() - "[]".length()) : rule;
    RelDataType type =
        switch (rule) {
          case "$1", "$2", "$3" -> Types.varying(operands.get(rule.charAt(1) - '1'), types);

          case "common" -> requireNonNull(types.leastRestrictive(operands));
          case "decimal" -> Types.numeric(operands.getFirst(), quoted(call, 0), types);
          default -> named(rule, types);
        };
    return types.createTypeWithNullability(
        isList ? Types.listOf(type, types) : type,
        result.endsWith("?") || operands.stream().anyMatch(RelDataType::isNullable));
  }

  static boolean isUntyped(RelDataType type) {
    return type.getSqlTypeName() == SqlTypeName.UNKNOWN || SqlTypeUtil.isNull(type);
  }

  private static @Nullable RelDataType fitted(
      String slot, SqlOperatorBinding call, int index, List<RelDataType> before) {
    RelDataTypeFactory types = call.getTypeFactory();
    RelDataType type = call.getOperandType(index);
    if (isUntyped(type)) {
      return types.createTypeWithNullability(usual(slot, before, types), true);
    }
    if (takes(slot, type, before)) {
      return type;
    }
    String text = quoted(call, index);
    if (text == null) {
      return null;
    }
    if (!(slot.matches("double\\[]|array|list") ? ARRAY_TEXT : TIME_TEXT)
        .matcher(text)
        .lookingAt()) {
      return null;
    }
    SqlTypeName time = WrittenTypes.timeIn(text);
    return switch (slot) {
      case "time" -> types.createSqlType(time);
      case "date" -> time == SqlTypeName.DATE ? types.createSqlType(time) : null;
      case "timestamp", "instant", "double[]", "array", "list" -> usual(slot, before, types);
      default -> null;
    };
  }

  private static boolean takes(String slot, RelDataType type, List<RelDataType> before) {
    return switch (slot) {
      case "any" -> true;
      case "int" -> SqlTypeUtil.isIntType(type);
      case "number" -> SqlTypeUtil.isNumeric(type);
      case "time" -> SqlTypeUtil.isDatetime(type) && Types.columnType(type).isPresent();
      case "interval" -> SqlTypeUtil.isInterval(type);
      case "hours" -> SqlTypeUtil.isInterval(type) && Types.hasTimeOfDay(type);
      case "array" -> SqlTypeUtil.isArray(type);
      case "double[]" ->
          SqlTypeUtil.isArray(type)
              && SqlTypeUtil.isNumeric(requireNonNull(type.getComponentType()));
      case "list" ->
          SqlTypeUtil.isArray(type)
              && Types.areComparable(before.getFirst(), requireNonNull(type.getComponentType()));
      default -> !SqlTypeUtil.isArray(type) && Types.describe(type).equals(slot);
    };
  }

  /** The type that a parameter has in the slot. */
  private static RelDataType usual(
      String slot, List<RelDataType> before, RelDataTypeFactory types) {
    return switch (slot) {
      case "any" -> named("string", types);
      case "number" -> named("double", types);
      case "time" -> named("timestamp", types);
      case "hours" -> named("interval", types);
      case "array" -> Types.listOf(named("string", types), types);
      case "list" -> Types.listOf(before.getFirst(), types);
      default -> named(slot, types);
    };
  }

  private static RelDataType named(String name, RelDataTypeFactory types) {
    return name.equals("interval")
        ? types.createSqlIntervalType(
            new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, SqlParserPos.ZERO))
        : Types.of(ColumnType.parse(name), types);
  }

  private static @Nullable String quoted(SqlOperatorBinding call, int index) {
    return (call instanceof SqlCallBinding || call instanceof RexCallBinding)
            && SqlTypeUtil.isCharacter(call.getOperandType(index))
            && call.isOperandLiteral(index, false)
        ? call.getOperandLiteralValue(index, String.class)
        : null;
  }
}
