package dev.loadline.connectors.internal.parquet;

import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import dev.loadline.store.ColumnType;
import dev.loadline.store.ColumnType.Kind;
import dev.loadline.store.internal.batch.Vector;
import org.jspecify.annotations.Nullable;

/** Appends stored values to a vector of a column's type, with no object for each. */
@FunctionalInterface
interface LeafAppender {

  /**
   * Appends what {@link ColumnType#convert} makes of the value, or else nothing, and says which.
   */
  boolean append(LeafValues leaves, int at, Vector out);

  /** Null if each of the values has to be converted as an object. */
  static @Nullable LeafAppender of(ColumnSchema column, ColumnMeaning.Sort sort, ColumnType type) {
    Kind kind = type.kind();
    return switch (sort) {
      case NUMBER -> ScaledNumbers.canFill(kind) ? ofNumbers(column, type) : null;
      case BOOLEAN -> kind == Kind.BOOLEAN ? LeafAppender::truth : null;
      case DATE ->
          kind == Kind.DATE && column.type() == PhysicalType.INT32 ? LeafAppender::day : null;
      case LOCAL_TIME -> kind == Kind.TIMESTAMP ? ofTimes(column) : null;
      case INSTANT -> kind == Kind.INSTANT ? ofTimes(column) : null;
      case TEXT, ID, UNSAID_TIME -> null;
    };
  }

  private static @Nullable LeafAppender ofNumbers(ColumnSchema column, ColumnType type) {
    int scale = column.logicalType() instanceof LogicalType.DecimalType own ? own.scale() : 0;
    boolean unsigned = column.logicalType() instanceof LogicalType.IntType own && !own.isSigned();
    ScaledNumbers numbers = new ScaledNumbers(type, scale);
    PhysicalType stored = column.type();
    if (stored == PhysicalType.INT32 || stored == PhysicalType.INT64) {
      return (leaves, at, out) -> {
        long whole = leaves.whole(at);
        return (whole >= 0 || !unsigned) && numbers.append(whole, out);
      };
    }
    if (stored == PhysicalType.DOUBLE) {
      return (leaves, at, out) -> numbers.append(leaves.doubles()[at], out);
    }
    if (stored == PhysicalType.FLOAT) {
      return (leaves, at, out) ->
          numbers.append(Double.parseDouble(Float.toString(leaves.single(at))), out);
    }
    return column.logicalType() instanceof LogicalType.DecimalType
        ? (leaves, at, out) ->
            numbers.append(leaves.bytes(), leaves.start(at), leaves.start(at + 1), out)
        : null;
  }

  private static LeafAppender ofTimes(ColumnSchema column) {
    long perSecond =
        switch (((LogicalType.TimestampType) column.logicalType()).unit()) {
          case MILLIS -> 1_000;
          case MICROS -> 1_000_000;
          case NANOS -> 1_000_000_000;
        };
    long nanos = 1_000_000_000 / perSecond;
    return (leaves, at, out) -> {
      long count = leaves.whole(at);
      long second = Math.floorDiv(count, perSecond);
      out.time(second, (int) ((count - second * perSecond) * nanos));
      return true;
    };
  }

  private static boolean truth(LeafValues leaves, int at, Vector out) {
    out.integer(leaves.truth(at) ? 1 : 0);
    return true;
  }

  private static boolean day(LeafValues leaves, int at, Vector out) {
    out.integer(leaves.whole(at));
    return true;
  }
}
