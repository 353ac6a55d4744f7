package dev.loadline.connectors.internal.parquet;

import static dev.loadline.connectors.internal.parquet.ScaledNumbers.LONG_DIGITS;
import static dev.loadline.store.ColumnType.DOUBLE_ARRAY;

import dev.hardwood.metadata.LogicalType;
import dev.hardwood.schema.ColumnSchema;
import dev.loadline.connectors.internal.files.BadContentException;
import dev.loadline.connectors.internal.files.Utf8Bytes;
import dev.loadline.connectors.internal.parquet.ColumnMeaning.Sort;
import dev.loadline.processor.internal.ingest.split.SourceBatch;
import dev.loadline.processor.internal.ingest.split.SourceColumn;
import dev.loadline.processor.source.FieldUse;
import dev.loadline.processor.source.Records;
import dev.loadline.store.ColumnType;
import dev.loadline.store.ColumnType.Kind;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives one field's values to batches, in the form that its column takes. Threads may share it. */
final class FieldReader {

  private final ParquetField field;
  private final int number;
  private final @Nullable Kind kind;
  private final ZoneId zone;
  private final @Nullable LegacyCalendar legacy;

  /** That of its vectors: its column's, or else one whose values are as they are stored. */
  private final ColumnType type;

  private final @Nullable LeafAppender appender;

  private FieldReader(
      ParquetField field,
      int number,
      Optional<ColumnType> column,
      ZoneId zone,
      LegacyCalendar calendar) {
    legacy =
        field instanceof ParquetField.Stored own && calendar.covers(own.meaning().sort())
            ? calendar
            : null;
    this.field = field;
    this.number = number;
    this.zone = zone;
    kind = column.map(ColumnType::kind).orElse(null);
    type = column.orElseGet(() -> ownType(field));
    if (!(field instanceof ParquetField.Stored stored)
        || stored.isList() != type.equals(DOUBLE_ARRAY)) {
      appender = null;
    } else {
      ColumnType ofLeaves = stored.isList() ? ColumnType.DOUBLE : type;
      LeafAppender plain = LeafAppender.of(stored.column(), stored.meaning().sort(), ofLeaves);
      appender =
          legacy == null || plain == null
              ? plain
              : (leaves, at, out) -> leaves.whole(at) >= 0 && plain.append(leaves, at, out);
    }
  }

  /** Fails if the field can fill its column in no row. */
  static FieldReader of(
      ParquetField field,
      int number,
      Records records,
      Optional<ZoneId> zone,
      LegacyCalendar calendar)
      throws BadContentException {
    FieldUse use = records.use(number);
    Kind kind = use.type().map(ColumnType::kind).orElse(null);
    if (field instanceof ParquetField.Unsupported unsupported && (kind != null || use.required())) {
      throw refusal(field, problem(unsupported));
    }
    if (field instanceof ParquetField.Stored stored && zone.isEmpty()) {
      Sort sort = stored.meaning().sort();
      if (sort == Sort.INSTANT && (kind == Kind.TIMESTAMP || kind == Kind.DATE)) {
        throw refusal(
            field,
            "holds instants, but fills a %s column. Make that an instant, or set timeZone to the zone whose clock it should show."
                .formatted(use.type().orElseThrow()));
      }
      if (sort == Sort.LOCAL_TIME && kind == Kind.INSTANT) {
        throw refusal(
            field,
            "holds times without a zone, but fills an instant column. Make that a timestamp, or set timeZone to the zone that they are in.");
      }
      if (sort == Sort.UNSAID_TIME && kind == Kind.INSTANT) {
        records.note("Read the INT96 times of " + Names.quote(field.name()) + " as UTC.");
      }
    }
    return new FieldReader(field, number, use.type(), zone.orElse(ZoneOffset.UTC), calendar);
  }

  /** What must be decoded for it. */
  Stream<ColumnSchema> columns() {
    return field instanceof ParquetField.Stored stored
        ? Stream.of(stored.column())
        : Stream.empty();
  }

  /** Takes its part of the decoded batch, to fill another with later, on any thread. */
  Consumer<SourceBatch> take(ParquetBatches decoded) throws BadContentException {
    return switch (field) {
      case ParquetField.Unsupported unsupported -> {
        String problem = problem(unsupported);
        yield batch -> {
          for (int row = 0; row < batch.size(); row++) {
            batch.column(number).unfit(row, problem);
          }
        };
      }
      case ParquetField.Stored stored -> {
        ColumnSlice slice = decoded.slice(stored);
        yield batch -> fill(stored, slice, batch);
      }
    };
  }

  private void fill(ParquetField.Stored stored, ColumnSlice slice, SourceBatch batch) {
    if (stored.meaning().sort() == Sort.TEXT) {
      fillTexts(slice, batch);
      return;
    }
    BitSet left = new BitSet();
    if (appender == null) {
      left.set(0, batch.size());
    } else if (stored.isList()) {
      batch.setValues(number, lists(slice, appender, batch.size(), left));
    } else {
      batch.setValues(number, values(slice, appender, batch.size(), left));
    }
    left.stream().forEach(row -> giveStored(slice.get(row), batch.column(number), row));
  }

  private void giveStored(@Nullable Object value, SourceColumn cells, int row) {
    if (legacy == null || value == null) {
      give(value, cells, row);
    } else {
      legacy
          .rebased(value)
          .ifPresentOrElse(
              rebased -> give(rebased, cells, row),
              () ->
                  cells.unfit(
                      row,
                      "is a time before 1900 in Spark's legacy calendar. Set timeZone to that of the session that wrote it."));
    }
  }

  private void fillTexts(ColumnSlice slice, SourceBatch batch) {
    LeafValues leaves = slice.leaves();
    byte[] bytes = leaves.bytes();
    long[] spans = new long[batch.size()];
    for (int row = 0; row < spans.length; row++) {
      spans[row] = slice.isNull(row) ? 0 : Vector.span(leaves.start(row), leaves.start(row + 1));
    }
    int length = leaves.start(spans.length);
    if (kind == Kind.STRING) {
      // The sorter keeps the vector, spare room and all.
      byte[] kept = bytes.length > length + length / 4 ? Arrays.copyOf(bytes, length) : bytes;
      batch.setValues(number, new Vector(ColumnType.STRING, spans, null, kept, slice.nulls()));
    } else {
      batch.setTexts(number, new Vector(ColumnType.STRING, spans, null, bytes, slice.nulls()));
    }
    if (Utf8Bytes.isAscii(bytes, 0, length)) {
      return;
    }
    for (int row = 0; row < spans.length; row++) {
      if (!Utf8Bytes.isValid(bytes, Vector.start(spans[row]), Vector.end(spans[row]))) {
        batch.column(number).unfit(row, "has bytes that are not UTF-8 text.");
      }
    }
  }

  /** The rows that the appender does not take are null in it, and are added to {@code left}. */
  private Vector values(ColumnSlice slice, LeafAppender appender, int rows, BitSet left) {
    Vector values = new Vector(type, rows);
    LeafValues leaves = slice.leaves();
    for (int row = 0; row < rows; row++) {
      if (slice.isNull(row)) {
        values.addNull();
      } else if (!appender.append(leaves, row, values)) {
        values.addNull();
        left.set(row);
      }
    }
    return values;
  }

  /** The same, for lists of numbers. */
  private Vector lists(ColumnSlice slice, LeafAppender appender, int rows, BitSet left) {
    int count = slice.listStart(rows);
    Vector elements = new Vector(ColumnType.DOUBLE, count);
    LeafValues leaves = slice.leaves();
    byte[] bytes = new byte[Math.multiplyExact(Long.BYTES, count)];
    long[] spans = new long[rows];
    for (int row = 0; row < rows; row++) {
      int from = slice.listStart(row);
      int to = slice.listStart(row + 1);
      boolean whole = !slice.hasNullElement(row);
      elements.truncate(0);
      for (int at = from; whole && at < to; at++) {
        whole = appender.append(leaves, at, elements);
      }
      for (int i = 0; i < elements.size(); i++) {
        BigEndian.putLong(bytes, Long.BYTES * (from + i), elements.values()[i]);
      }
      spans[row] = slice.isNull(row) ? 0 : Vector.span(Long.BYTES * from, Long.BYTES * to);
      left.set(row, !whole);
    }
    return new Vector(type, spans, null, bytes, slice.nulls());
  }

  /** Gives a value that needs more than arithmetic, or that does not fit, as an object. */
  private void give(@Nullable Object value, SourceColumn cells, int row) {
    switch (value) {
      case null -> cells.value(row, null);
      case UUID id -> giveText(id.toString(), cells, row);
      case List<?> list -> giveList(list, cells, row);
      case Object any when kind == Kind.STRING -> giveText(Values.text(any), cells, row);
      case Long whole when kind == Kind.BOOLEAN || kind == Kind.DATE ->
          giveText(whole.toString(), cells, row);
      case LocalDate date when kind == Kind.TIMESTAMP -> giveLocal(date.atStartOfDay(), cells, row);
      case LocalDateTime time -> giveLocal(time, cells, row);
      case Instant instant when kind == Kind.TIMESTAMP || kind == Kind.DATE ->
          giveLocal(LocalDateTime.ofInstant(instant, zone), cells, row);
      case Object any -> cells.value(row, any);
    }
  }

  private static void giveText(String text, SourceColumn cells, int row) {
    cells.text(row, text.toCharArray(), 0, text.length(), true);
  }

  private void giveList(List<?> list, SourceColumn cells, int row) {
    if (kind != null && kind != Kind.DOUBLE_ARRAY) {
      cells.unfit(row, "is a list, which only a double[] column can hold.");
    } else if (list.contains(null)) {
      cells.unfit(row, "is not a double[]: it has a null element.");
    } else {
      cells.value(row, DOUBLE_ARRAY.convert(list));
    }
  }

  private void giveLocal(LocalDateTime time, SourceColumn cells, int row) {
    if (kind == Kind.INSTANT) {
      giveInstant(time, cells, row);
    } else if (kind == Kind.DATE && time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      cells.value(row, time.toLocalDate());
    } else {
      cells.value(row, time);
    }
  }

  private void giveInstant(LocalDateTime time, SourceColumn cells, int row) {
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
    if (offsets.size() == 1) {
      cells.value(row, time.toInstant(offsets.getFirst()));
    } else {
      cells.unfit(
          row,
          "%s is not an instant: the clocks of %s %s it."
              .formatted(
                  Names.quote(Values.text(time)), zone, offsets.isEmpty() ? "skip" : "repeat"));
    }
  }

  /** A string, for a field whose Java values are those of no type, since that has no appender. */
  private static ColumnType ownType(ParquetField field) {
    if (!(field instanceof ParquetField.Stored stored)) {
      return ColumnType.STRING;
    }
    return switch (stored.meaning().sort()) {
      case NUMBER -> stored.isList() ? DOUBLE_ARRAY : ownNumberType(stored.column());
      case BOOLEAN -> ColumnType.BOOLEAN;
      case DATE -> ColumnType.DATE;
      case LOCAL_TIME -> ColumnType.TIMESTAMP;
      case INSTANT -> ColumnType.INSTANT;
      case TEXT, ID, UNSAID_TIME -> ColumnType.STRING;
    };
  }

  private static ColumnType ownNumberType(ColumnSchema column) {
    if (column.logicalType() instanceof LogicalType.DecimalType decimal) {
      boolean fitsLong = decimal.scale() >= 0 && decimal.scale() <= LONG_DIGITS;
      return fitsLong ? ColumnType.decimal(LONG_DIGITS, decimal.scale()) : ColumnType.STRING;
    }
    boolean unsigned = column.logicalType() instanceof LogicalType.IntType own && !own.isSigned();
    return switch (column.type()) {
      case INT32 -> ColumnType.LONG;
      case INT64 -> unsigned ? ColumnType.STRING : ColumnType.LONG;
      case DOUBLE -> ColumnType.DOUBLE;
      default -> ColumnType.STRING;
    };
  }

  private static String problem(ParquetField.Unsupported field) {
    return "is %s. No column can hold that. Leave it out, or write it as text or numbers."
        .formatted(field.kind());
  }

  private static BadContentException refusal(ParquetField field, String problem) {
    return new BadContentException(
        "has the column " + Names.quote(field.name()) + ", which " + problem);
  }
}
