package dev.loadline.processor.internal.projection.json;

import dev.loadline.processor.internal.json.JsonCells;
import dev.loadline.store.Column;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.value.Values;

/** Writes cells as {@link ConnectSchemas} describes them. */
record DebeziumCells(JsonCells out, DebeziumFormat format, String table) {
  private static final long MICROS_A_SECOND = 1_000_000;
  private static final int NANOS_A_MICRO = 1000;

  RowJson.CellFormat of(Column column) {
    RowJson.CellFormat own =
        switch (column.type().kind()) {
          case DATE -> format.timesAsText() ? out::value : (cells, row) -> days(column, cells, row);
          case TIMESTAMP ->
              format.timesAsText() ? out::value : (cells, row) -> micros(column, cells, row);
          case DOUBLE -> format.schemas() ? (cells, row) -> real(cells.realAt(row)) : out::value;
          case DOUBLE_ARRAY ->
              format.schemas() ? (cells, row) -> out.array(cells, row, this::real) : out::value;
          default -> out::value;
        };
    return (cells, row) -> {
      if (cells.isNull(row)) {
        out.raw("null");
      } else {
        own.write(cells, row);
      }
    };
  }

  /** Kafka Connect would read "NaN" and "Infinity" as 0. */
  private void real(double number) {
    if (Double.isFinite(number)) {
      out.real(number);
    } else {
      out.raw(Double.isNaN(number) ? "null" : number > 0 ? "1e999" : "-1e999");
    }
  }

  private void days(Column column, Vector cells, int row) {
    long days = cells.values()[row];
    if (days != (int) days) {
      throw unfit(column, cells, row);
    }
    out.integer(days);
  }

  private void micros(Column column, Vector cells, int row) {
    long seconds = cells.values()[row];
    long nanos = cells.extras()[row];
    if (nanos % NANOS_A_MICRO != 0 || Math.abs(seconds) >= Long.MAX_VALUE / MICROS_A_SECOND) {
      throw unfit(column, cells, row);
    }
    out.integer(seconds * MICROS_A_SECOND + nanos / NANOS_A_MICRO);
  }

  private IllegalArgumentException unfit(Column column, Vector cells, int row) {
    return new IllegalArgumentException(
        "%s.%s holds %s, which does not fit Debezium's count of days or microseconds. The feed stays before that operation. Declare a projection with times: text in its place, or correct the row and reset this one with --rows."
            .formatted(table, column.name(), Values.text(cells.get(row))));
  }
}
