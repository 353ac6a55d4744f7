package dev.loadline.sql.internal.plan;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlCollectionTypeNameSpec;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;

/** Casts and literals whose types have PostgreSQL's names. */
final class WrittenTypes {

  private static final SqlTypeName INSTANT = SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE;
  private static final Map<String, SqlTypeName> NAMES =
      Map.ofEntries(
          Map.entry("TEXT", SqlTypeName.VARCHAR),
          Map.entry("STRING", SqlTypeName.VARCHAR),
          Map.entry("NAME", SqlTypeName.VARCHAR),
          Map.entry("OID", SqlTypeName.BIGINT),
          Map.entry("BOOL", SqlTypeName.BOOLEAN),
          Map.entry("INT2", SqlTypeName.INTEGER),
          Map.entry("SMALLINT", SqlTypeName.INTEGER),
          Map.entry("INT4", SqlTypeName.INTEGER),
          Map.entry("INT8", SqlTypeName.BIGINT),
          Map.entry("LONG", SqlTypeName.BIGINT),
          Map.entry("FLOAT8", SqlTypeName.DOUBLE),
          Map.entry("FLOAT", SqlTypeName.DOUBLE),
          Map.entry("FLOAT4", SqlTypeName.REAL),
          Map.entry("TIMESTAMPTZ", INSTANT),
          Map.entry("TIMESTAMP_TZ", INSTANT),
          Map.entry("INSTANT", INSTANT));
  private static final Pattern STANDARD_TIME =
      Pattern.compile("\\d+-\\d+-\\d+ \\d+:\\d+:\\d+(\\.\\d*)?");
  private static final Pattern DATE = Pattern.compile("\\s*\\d+-\\d+-\\d+\\s*");
  private static final Pattern WITH_ZONE = Pattern.compile(".*:\\d\\d.*[Z+-].*");

  private WrittenTypes() {}

  /** The cast, in a form that Calcite can check. */
  static SqlNode cast(SqlCall cast) {
    if (cast.operandCount() != 2 || !(cast.operand(1) instanceof SqlDataTypeSpec written)) {
      return cast;
    }
    SqlNode value = cast.operand(0);
    SqlOperator operator = cast.getOperator();
    SqlParserPos place = cast.getParserPosition();
    if (nameOf(written.getTypeNameSpec()).equals("INTERVAL")) {
      if (value instanceof SqlCharStringLiteral text) {
        return IntervalText.parse(text.getValueAs(String.class), place);
      }
      if (value instanceof SqlCall joined
          && joined.getOperator().equals(SqlStdOperatorTable.CONCAT)
          && joined.operand(1) instanceof SqlCharStringLiteral unit
          && unit.getValueAs(String.class).matches(" *[A-Za-z]+")) {
        return SqlStdOperatorTable.MULTIPLY.createCall(
            place,
            joined.operand(0),
            IntervalText.parse("1" + unit.getValueAs(String.class), place));
      }
      throw Errors.at(
          place,
          "Only text in quotes converts to an interval. Multiply one: n * INTERVAL '1 day'.");
    }
    if (nameOf(written.getTypeNameSpec()).matches("REG(CLASS|NAMESPACE|PROC|TYPE)")) {
      return new SqlUnresolvedFunction(
              written.getTypeName(),
              null,
              null,
              null,
              null,
              SqlFunctionCategory.USER_DEFINED_FUNCTION)
          .createCall(place, value);
    }
    SqlTypeNameSpec type = standard(written.getTypeNameSpec());
    boolean mayFail = cast.getKind() == SqlKind.CAST;
    if (type instanceof SqlBasicTypeNameSpec basic && basic.getPrecision() < 0) {
      if (nameOf(type).equals("DECIMAL")) {
        return DeclaredFunctions.call(mayFail ? "$NUMERIC" : "$TRY_NUMERIC", place, value);
      }
      if (nameOf(type).equals("REAL")) {
        SqlNode wide = operator.createCall(place, value, spec(SqlTypeName.DOUBLE, place));
        return DeclaredFunctions.call(mayFail ? "$REAL" : "$TRY_REAL", place, wide);
      }
    }
    if (type instanceof SqlCollectionTypeNameSpec array
        && nameOf(array.getElementTypeName()).equals("DOUBLE")) {
      return DeclaredFunctions.call(mayFail ? "$VECTOR" : "$TRY_VECTOR", place, value);
    }
    return operator.createCall(
        place, value, new SqlDataTypeSpec(type, written.getParserPosition()));
  }

  /** A timestamp in any form but the standard's is read as a cast reads it. */
  static SqlNode literal(SqlUnknownLiteral literal) {
    boolean isStandard =
        STANDARD_TIME.matcher(literal.getValue()).matches()
            && !literal.tag.equals("TIMESTAMP WITH TIME ZONE");
    if (!literal.tag.startsWith("TIMESTAMP") || isStandard) {
      return literal;
    }
    SqlParserPos place = literal.getParserPosition();
    return castTo(
        literal.tag.equals("TIMESTAMP") ? SqlTypeName.TIMESTAMP : INSTANT,
        SqlLiteral.createCharString(literal.getValue(), place),
        place);
  }

  /** Text in quotes as the kind of time that it looks like. Anything else stays as it is. */
  static SqlNode asTime(SqlNode node) {
    return node instanceof SqlCharStringLiteral text
        ? castTo(timeIn(text.getValueAs(String.class)), text, text.getParserPosition())
        : node;
  }

  static SqlTypeName timeIn(String text) {
    if (DATE.matcher(text).matches()) {
      return SqlTypeName.DATE;
    }
    return WITH_ZONE.matcher(text).matches() ? INSTANT : SqlTypeName.TIMESTAMP;
  }

  static SqlNode castTo(SqlTypeName type, SqlNode value, SqlParserPos place) {
    return SqlStdOperatorTable.CAST.createCall(place, value, spec(type, place));
  }

  private static SqlDataTypeSpec spec(SqlTypeName type, SqlParserPos place) {
    return new SqlDataTypeSpec(new SqlBasicTypeNameSpec(type, place), place);
  }

  private static SqlTypeNameSpec standard(SqlTypeNameSpec type) {
    if (type instanceof SqlCollectionTypeNameSpec array && nameOf(array).equals("ARRAY")) {
      return new SqlCollectionTypeNameSpec(
          standard(array.getElementTypeName()), SqlTypeName.ARRAY, array.getParserPos());
    }
    SqlTypeName known = NAMES.get(nameOf(type));
    if (known == null) {
      return type;
    }
    int places = known == INSTANT && type instanceof SqlBasicTypeNameSpec t ? t.getPrecision() : -1;
    return new SqlBasicTypeNameSpec(known, places, type.getParserPos());
  }

  private static String nameOf(SqlTypeNameSpec type) {
    return type.getTypeName().toString().toUpperCase(Locale.ROOT);
  }
}
