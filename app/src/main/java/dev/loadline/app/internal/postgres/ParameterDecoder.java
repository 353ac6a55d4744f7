package dev.loadline.app.internal.postgres;

import dev.loadline.sql.internal.catalog.PostgresType;
import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.ColumnType;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a parameter's bytes into a value that the SQL engine can bind. */
final class ParameterDecoder {

  /** PostgreSQL counts days and microseconds from here. */
  static final LocalDateTime EPOCH = LocalDate.of(2000, 1, 1).atStartOfDay();

  /** pgjdbc sends one even with a value that has no zone, and PostgreSQL ignores it. */
  private static final Pattern OFFSET =
      Pattern.compile("(?<=(:\\d\\d(\\.\\d{1,9})?|\\d ))[+-]\\d\\d(:\\d\\d){0,2}$");

  private ParameterDecoder() {}

  static boolean isKnown(int type) {
    return PostgresType.withOid(type).isPresent();
  }

  /** Text and arrays take the type that their place in the query calls for. */
  static Map<Integer, ColumnType> declared(int[] types) {
    Map<Integer, ColumnType> declared = new HashMap<>();
    for (int i = 0; i < types.length; i++) {
      PostgresType type = PostgresType.withOid(types[i]).orElse(PostgresType.TEXT);
      if (type.oid(false) == types[i] && !type.columnType().equals(ColumnType.STRING)) {
        declared.put(i, type.columnType());
      }
    }
    return declared;
  }

  static Object decode(byte[] bytes, int oid, boolean isBinary) {
    PostgresType type = PostgresType.withOid(oid).orElse(PostgresType.TEXT);
    if (!isBinary) {
      String text = FrontendMessage.utf8(bytes);
      return type == PostgresType.DATE || type == PostgresType.TIMESTAMP
          ? OFFSET.matcher(text).replaceFirst("").strip()
          : text;
    }
    try {
      FrontendMessage value = new FrontendMessage('\0', bytes);
      Object decoded = type.oid(true) == oid ? array(value, type) : single(value, type);
      value.end();
      return decoded;
    } catch (StatementException e) {
      throw e.state().equals(Optional.of(SqlState.PROTOCOL_VIOLATION))
          ? Failures.of(
              SqlState.INVALID_BINARY_REPRESENTATION,
              "A parameter's %s bytes are no binary %s.",
              bytes.length,
              type.ownName(type.oid(true) == oid))
          : e;
    }
  }

  private static List<@Nullable Object> array(FrontendMessage value, PostgresType type) {
    int dimensions = value.int32();
    value.int64();
    if (dimensions >>> 1 != 0) {
      throw Failures.of(SqlState.FEATURE_NOT_SUPPORTED, "An array has one dimension.");
    }
    List<@Nullable Object> elements = new ArrayList<>();
    for (long left = dimensions == 0 ? 0 : value.int64() >>> Integer.SIZE; left > 0; left--) {
      byte[] element = value.value();
      elements.add(element == null ? null : decode(element, type.oid(false), true));
    }
    return elements;
  }

  private static Object single(FrontendMessage value, PostgresType type) {
    return switch (type) {
      case BOOL -> value.int8() != 0;
      case INT2 -> (int) (short) value.int16();
      case INT4 -> value.int32();
      case OID -> Integer.toUnsignedLong(value.int32());
      case INT8 -> value.int64();
      case FLOAT4 -> Float.intBitsToFloat(value.int32());
      case FLOAT8 -> Double.longBitsToDouble(value.int64());
      case NUMERIC -> BinaryNumeric.read(value);
      case DATE -> EPOCH.toLocalDate().plusDays(value.int32());
      case TIMESTAMP -> EPOCH.plus(value.int64(), ChronoUnit.MICROS);
      case TIMESTAMPTZ -> EPOCH.plus(value.int64(), ChronoUnit.MICROS).toInstant(ZoneOffset.UTC);
      case UUID -> new UUID(value.int64(), value.int64()).toString();
      case NAME, TEXT, BPCHAR, VARCHAR -> FrontendMessage.utf8(value.rest());
    };
  }
}
