package dev.loadline.sql.internal.catalog;

import dev.loadline.store.ColumnType;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The types of PostgreSQL that clients send or get. Each has an array type too. */
public enum PostgresType {
  BOOL(16, 1000, 1, 'B', "boolean", ColumnType.BOOLEAN),
  NAME(19, 1003, 64, 'S', "name", ColumnType.STRING),
  INT8(20, 1016, 8, 'N', "bigint", ColumnType.LONG),
  INT2(21, 1005, 2, 'N', "smallint", ColumnType.INT),
  INT4(23, 1007, 4, 'N', "integer", ColumnType.INT),
  TEXT(25, 1009, -1, 'S', "text", ColumnType.STRING),
  OID(26, 1028, 4, 'N', "oid", ColumnType.LONG),
  FLOAT4(700, 1021, 4, 'N', "real", ColumnType.DOUBLE),
  FLOAT8(701, 1022, 8, 'N', "double precision", ColumnType.DOUBLE),
  BPCHAR(1042, 1014, -1, 'S', "character", ColumnType.STRING),
  VARCHAR(1043, 1015, -1, 'S', "character varying", ColumnType.STRING),
  DATE(1082, 1182, 4, 'D', "date", ColumnType.DATE),
  TIMESTAMP(1114, 1115, 8, 'D', "timestamp without time zone", ColumnType.TIMESTAMP),
  TIMESTAMPTZ(1184, 1185, 8, 'D', "timestamp with time zone", ColumnType.INSTANT),
  NUMERIC(1700, 1231, -1, 'N', "numeric", ColumnType.decimal(38, 12)),
  UUID(2950, 2951, 16, 'U', "uuid", ColumnType.STRING);

  /** What PostgreSQL adds to the digits in a type's modifier. */
  private static final int MODIFIER_BASE = 4;

  private final int oid;
  private final int arrayOid;
  private final int length;
  private final char category;
  private final String standardName;

  @SuppressWarnings("ImmutableEnumChecker")
  private final ColumnType columnType;

  PostgresType(
      int oid,
      int arrayOid,
      int length,
      char category,
      String standardName,
      ColumnType columnType) {
    this.oid = oid;
    this.arrayOid = arrayOid;
    this.length = length;
    this.category = category;
    this.standardName = standardName;
    this.columnType = columnType;
  }

  /** That of the column's values, or of their elements. */
  public static PostgresType of(ColumnType type) {
    return switch (type.kind()) {
      case STRING -> TEXT;
      case INT -> INT4;
      case LONG -> INT8;
      case DOUBLE, DOUBLE_ARRAY -> FLOAT8;
      case DECIMAL -> NUMERIC;
      case BOOLEAN -> BOOL;
      case DATE -> DATE;
      case TIMESTAMP -> TIMESTAMP;
      case INSTANT -> TIMESTAMPTZ;
    };
  }

  /** The type that has this number, or whose arrays have it. */
  public static Optional<PostgresType> withOid(long oid) {
    return Stream.of(values()).filter(type -> type.oid == oid || type.arrayOid == oid).findFirst();
  }

  /** A decimal's digits as one number, and -1 for any other type. */
  public static int modifier(ColumnType type) {
    return type.kind() == ColumnType.Kind.DECIMAL
        ? (type.precision() << Short.SIZE | type.scale()) + MODIFIER_BASE
        : -1;
  }

  public int oid(boolean isArray) {
    return isArray ? arrayOid : oid;
  }

  /** In bytes, or -1 if it varies. */
  public int length(boolean isArray) {
    return isArray ? -1 : length;
  }

  /** The column type that holds its values. */
  public ColumnType columnType() {
    return columnType;
  }

  /** As in {@code pg_type}. */
  public String ownName(boolean isArray) {
    return (isArray ? "_" : "") + name().toLowerCase(Locale.ROOT);
  }

  /** As the standard spells it, with the digits of a {@link #modifier}. */
  String written(boolean isArray, long modifier) {
    long digits = modifier - MODIFIER_BASE;
    return standardName
        + (this == NUMERIC && digits >= 0
            ? "(%s,%s)".formatted(digits >> Short.SIZE, digits & 0xFFFF)
            : "")
        + (isArray ? "[]" : "");
  }

  char category(boolean isArray) {
    return isArray ? 'A' : category;
  }
}
