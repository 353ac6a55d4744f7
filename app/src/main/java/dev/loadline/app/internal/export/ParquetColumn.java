package dev.loadline.app.internal.export;

import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.value.Values;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** A column's type in Parquet, and its cells. Every column is optional there. */
final class ParquetColumn {

  // Definition levels. An array goes one deeper for its elements.
  private static final int NULL = 0;
  private static final int PRESENT = 1;
  private static final int ELEMENT = 2;

  private static final int WIDE_BYTES = 2 * Long.BYTES;

  private final Column column;

  /** A vector of decimals may have a narrower one. */
  private final VectorForm form;

  /** Nanoseconds reach only from 1677 to 2262, so they are taken where they are needed. */
  private final boolean inNanos;

  /**
   * @param first the cells of the first row group, which settle the unit of a time
   */
  ParquetColumn(Column column, List<Vector> first) {
    this.column = column;
    form = VectorForm.of(column.type());
    inNanos =
        form == VectorForm.TIME
            && first.stream()
                .flatMapToLong(cells -> Arrays.stream(cells.extras(), 0, cells.size()))
                .anyMatch(nano -> nano % 1000 != 0);
  }

  Type field() {
    ColumnType type = column.type();
    String name = column.name();
    return switch (type.kind()) {
      case STRING -> field(PrimitiveTypeName.BINARY, LogicalTypeAnnotation.stringType());
      case INT -> Types.optional(PrimitiveTypeName.INT32).named(name);
      case LONG -> Types.optional(PrimitiveTypeName.INT64).named(name);
      case DOUBLE -> Types.optional(PrimitiveTypeName.DOUBLE).named(name);
      case BOOLEAN -> Types.optional(PrimitiveTypeName.BOOLEAN).named(name);
      case DATE -> field(PrimitiveTypeName.INT32, LogicalTypeAnnotation.dateType());
      case DECIMAL ->
          (form == VectorForm.WIDE
                  ? Types.optional(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY).length(WIDE_BYTES)
                  : Types.optional(PrimitiveTypeName.INT64))
              .as(LogicalTypeAnnotation.decimalType(type.scale(), type.precision()))
              .named(name);
      case TIMESTAMP, INSTANT ->
          field(
              PrimitiveTypeName.INT64,
              LogicalTypeAnnotation.timestampType(
                  type.equals(ColumnType.INSTANT), inNanos ? TimeUnit.NANOS : TimeUnit.MICROS));
      case DOUBLE_ARRAY ->
          Types.optionalList().requiredElement(PrimitiveTypeName.DOUBLE).named(name);
    };
  }

  void write(Vector cells, int row, ColumnWriter out) {
    if (cells.isNull(row)) {
      out.writeNull(0, NULL);
      return;
    }
    long value = cells.values()[row];
    switch (form) {
      case INTEGER -> {
        switch (column.type().kind()) {
          case BOOLEAN -> out.write(value != 0, 0, PRESENT);
          case INT, DATE -> out.write(asInt(cells, row), 0, PRESENT);
          default -> out.write(value, 0, PRESENT);
        }
      }
      case REAL -> out.write(cells.realAt(row), 0, PRESENT);
      case TIME -> out.write(time(cells, row), 0, PRESENT);
      case WIDE -> {
        byte[] signed = new byte[WIDE_BYTES];
        BigEndian.putLong(signed, 0, cells.fitsLong(row) ? value >> 63 : cells.extras()[row]);
        BigEndian.putLong(signed, Long.BYTES, value);
        out.write(Binary.fromConstantByteArray(signed), 0, PRESENT);
      }
      case TEXT ->
          out.write(
              Binary.fromReusedByteArray(
                  cells.bytes(), Vector.start(value), (int) Vector.length(value)),
              0,
              PRESENT);
      case ARRAY -> {
        if (Vector.length(value) == 0) {
          out.writeNull(0, PRESENT);
        }
        for (int at = Vector.start(value); at < Vector.end(value); at += Long.BYTES) {
          double element = Double.longBitsToDouble(BigEndian.longAt(cells.bytes(), at));
          out.write(element, at == Vector.start(value) ? 0 : 1, ELEMENT);
        }
      }
    }
  }

  private Type field(PrimitiveTypeName stored, LogicalTypeAnnotation meaning) {
    return Types.optional(stored).as(meaning).named(column.name());
  }

  private int asInt(Vector cells, int row) {
    long value = cells.values()[row];
    if ((int) value != value) {
      throw misfit(cells, row, "is too far from today for Parquet");
    }
    return (int) value;
  }

  private long time(Vector cells, int row) {
    long nano = cells.extras()[row];
    if (!inNanos && nano % 1000 != 0) {
      throw misfit(cells, row, "has nanoseconds, but the first rows chose microseconds");
    }
    try {
      return Math.addExact(
          Math.multiplyExact(cells.values()[row], inNanos ? 1_000_000_000L : 1_000_000L),
          inNanos ? nano : nano / 1000);
    } catch (ArithmeticException tooFar) {
      throw misfit(
          cells, row, "is too far from today for Parquet" + (inNanos ? "'s nanoseconds" : ""));
    }
  }

  private ExportException misfit(Vector cells, int row, String why) {
    return new ExportException(
        "%s in column %s %s. Cast the column to text, or choose another format."
            .formatted(Values.text(cells.get(row)), column.name(), why));
  }
}
