package dev.loadline.app.internal.postgres;

import dev.loadline.sql.internal.catalog.PostgresType;
import dev.loadline.sql.internal.catalog.ValueType;
import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.sql.internal.scalar.SqlArrays;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.CellText;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.value.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends rows as DataRow messages, each cell as text or in binary. Times lose what is finer than a
 * microsecond.
 */
final class DataRows implements Portal.Sink {

  private static final long EPOCH_DAY = ParameterDecoder.EPOCH.toLocalDate().toEpochDay();
  private static final long EPOCH_SECOND = ParameterDecoder.EPOCH.toEpochSecond(ZoneOffset.UTC);
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final int SECONDS_A_DAY = 86_400;
  private static final int DATE_LENGTH = "2026-01-05".length();
  private static final int MICROSECONDS_LENGTH = "2026-01-05T00:00:00.000000".length();

  private final ClientConnection client;
  private final BackendMessages out;
  private final CellText text;
  private final ValueType[] types;
  private final boolean[] isBinary;

  DataRows(ClientConnection client, ResultColumns columns, IntPredicate binary) {
    this.client = client;
    out = client.out;
    text = new CellText(out.bytes);
    types = columns.types().toArray(ValueType[]::new);
    isBinary = new boolean[types.length];
    for (int column = 0; column < types.length; column++) {
      isBinary[column] = binary.test(column);
    }
  }

  @Override
  public void rows(Batch batch, int from, int to) {
    Vector[] columns = batch.columns(0, types.length);
    for (int row = from; row < to; row++) {
      out.begin('D').int16(columns.length);
      for (int column = 0; column < columns.length; column++) {
        cell(columns[column], row, types[column].isList() ? types[column] : null, isBinary[column]);
      }
      out.end();
      client.flushIfFull();
    }
  }

  private void cell(Vector cells, int row, @Nullable ValueType list, boolean binary) {
    out.int32(-1);
    if (!cells.isNull(row)) {
      int start = out.bytes.size();
      if (!binary) {
        text(cells, row);
      } else if (list == null) {
        binary(cells, row);
      } else {
        array(list.type(), SqlArrays.untyped(Objects.requireNonNull(cells.get(row))));
      }
      out.setInt32(start - Integer.BYTES, out.bytes.size() - start);
    }
  }

  private void text(Vector cells, int row) {
    long value = cells.values()[row];
    switch (cells.type().kind()) {
      case STRING -> out.bytes.put(cells.bytes(), Vector.start(value), Vector.end(value));
      case BOOLEAN -> out.int8(value != 0 ? 't' : 'f');
      case INT, LONG, DECIMAL, DOUBLE -> text.write(cells, row);
      case DATE, TIMESTAMP, INSTANT -> time(cells, row);
      case DOUBLE_ARRAY -> {
        out.int8('{');
        for (int at = Vector.start(value); at < Vector.end(value); at += Long.BYTES) {
          text.ascii(at > Vector.start(value) ? "," : "");
          text.real(CellText.element(cells, at));
        }
        out.int8('}');
      }
    }
  }

  private void time(Vector cells, int row) {
    ColumnType.Kind kind = cells.type().kind();
    long value = cells.values()[row];
    long day = kind == ColumnType.Kind.DATE ? value : Math.floorDiv(value, SECONDS_A_DAY);
    int start = out.bytes.size();
    if (day < FIRST_DAY || day > LAST_DAY) {
      LocalDateTime time =
          kind == ColumnType.Kind.DATE
              ? LocalDate.ofEpochDay(day).atStartOfDay()
              : LocalDateTime.ofEpochSecond(value, (int) cells.extras()[row], ZoneOffset.UTC);
      String pattern = "yyyy-MM-dd" + (kind == ColumnType.Kind.DATE ? "" : " HH:mm:ss.SSSSSS");
      text.ascii(
          DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(time).replace("+", "")
              + (kind == ColumnType.Kind.INSTANT ? "+00" : "")
              + (day < FIRST_DAY ? " BC" : ""));
      return;
    }
    text.write(cells, row);
    if (kind != ColumnType.Kind.DATE) {
      out.bytes.array()[start + DATE_LENGTH] = ' ';
      out.bytes.truncate(
          Math.min(
              start + MICROSECONDS_LENGTH,
              out.bytes.size() - (kind == ColumnType.Kind.INSTANT ? 1 : 0)));
      text.ascii(kind == ColumnType.Kind.INSTANT ? "+00" : "");
    }
  }

  private void binary(Vector cells, int row) {
    long value = cells.values()[row];
    try {
      switch (cells.type().kind()) {
        case STRING -> text(cells, row);
        case BOOLEAN -> out.int8((int) value);
        case INT -> out.int32((int) value);
        case LONG, DOUBLE -> out.int64(value);
        case DECIMAL ->
            BinaryNumeric.write((BigDecimal) Objects.requireNonNull(cells.get(row)), out);
        case DATE -> out.int32(Math.toIntExact(value - EPOCH_DAY));
        case TIMESTAMP, INSTANT ->
            out.int64(
                Math.addExact(
                    Math.multiplyExact(value - EPOCH_SECOND, 1_000_000),
                    cells.extras()[row] / 1000));
        case DOUBLE_ARRAY -> {
          arrayHeader(
              PostgresType.FLOAT8, (Vector.end(value) - Vector.start(value)) / Long.BYTES, false);
          for (int at = Vector.start(value); at < Vector.end(value); at += Long.BYTES) {
            out.int32(Long.BYTES).bytes.put(cells.bytes(), at, at + Long.BYTES);
          }
        }
      }
    } catch (ArithmeticException e) {
      throw Failures.of(
          SqlState.DATA_EXCEPTION,
          "%s is beyond PostgreSQL's years. Cast it to text.",
          Values.text(cells.get(row)));
    }
  }

  private void array(ColumnType type, List<@Nullable Object> elements) {
    Vector cells = new Vector(type, elements.size());
    elements.forEach(element -> cells.value(element == null ? null : type.convert(element)));
    arrayHeader(PostgresType.of(type), elements.size(), elements.contains(null));
    IntStream.range(0, elements.size()).forEach(element -> cell(cells, element, null, true));
  }

  private void arrayHeader(PostgresType type, int size, boolean hasNull) {
    out.int32(size == 0 ? 0 : 1).int32(hasNull ? 1 : 0).int32(type.oid(false));
    if (size > 0) {
      out.int32(size).int32(1);
    }
  }
}
