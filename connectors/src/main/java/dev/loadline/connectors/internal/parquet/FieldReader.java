package dev.loadline.connectors.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hardwood.schema.ColumnSchema;
import dev.loadline.connectors.internal.files.BadContentException;
import dev.loadline.connectors.internal.parquet.Meaning.Sort;
import dev.loadline.processor.source.FieldUse;
import dev.loadline.processor.source.Records;
import dev.loadline.store.ColumnType;
import dev.loadline.store.ColumnType.Kind;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives one field's values to the records, in the form that its column takes. */
final class FieldReader {

  private final Field field;
  private final int number;
  private final Records records;
  private final @Nullable Kind kind;
  private final ZoneId zone;
  private final CharsetDecoder utf8 = UTF_8.newDecoder();
  private @Nullable Slice slice;

  private FieldReader(Field field, int number, Records records, @Nullable Kind kind, ZoneId zone) {
    this.field = field;
    this.number = number;
    this.records = records;
    this.kind = kind;
    this.zone = zone;
  }

  /** Fails if the field can fill its column in no row. */
  static FieldReader of(Field field, int number, Records records, Optional<ZoneId> zone)
      throws BadContentException {
    FieldUse use = records.use(number);
    Kind kind = use.type().map(ColumnType::kind).orElse(null);
    if (field instanceof Field.Unsupported unsupported && (kind != null || use.required())) {
      throw refusal(field, problem(unsupported));
    }
    if (field instanceof Field.Stored stored && zone.isEmpty()) {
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
    return new FieldReader(field, number, records, kind, zone.orElse(ZoneOffset.UTC));
  }

  /** What must be decoded for it. */
  Stream<ColumnSchema> columns() {
    return field instanceof Field.Stored stored ? Stream.of(stored.column()) : Stream.empty();
  }

  void start(Batches batch) throws BadContentException {
    if (field instanceof Field.Stored stored) {
      slice = batch.slice(stored);
    }
  }

  void give(int row) throws BadContentException {
    if (field instanceof Field.Unsupported unsupported) {
      records.unfit(number, problem(unsupported));
      return;
    }
    switch (value(row)) {
      case null -> records.value(number, null);
      case byte[] bytes -> giveText(bytes);
      case UUID id -> giveText(id.toString());
      case List<?> list -> giveList(list);
      case Object any when kind == Kind.STRING -> giveText(Values.text(any));
      case Long whole when kind == Kind.BOOLEAN || kind == Kind.DATE -> giveText(whole.toString());
      case LocalDate date when kind == Kind.TIMESTAMP -> giveLocal(date.atStartOfDay());
      case LocalDateTime time -> giveLocal(time);
      case Instant instant when kind == Kind.TIMESTAMP || kind == Kind.DATE ->
          giveLocal(LocalDateTime.ofInstant(instant, zone));
      case Object any -> records.value(number, any);
    }
  }

  private @Nullable Object value(int row) throws BadContentException {
    try {
      return Objects.requireNonNull(slice).get(row);
    } catch (RuntimeException e) {
      throw Envelope.damaged(e);
    }
  }

  private void giveText(byte[] bytes) {
    try {
      CharBuffer text = utf8.decode(ByteBuffer.wrap(bytes));
      records.text(number, text.array(), 0, text.length(), true);
    } catch (CharacterCodingException e) {
      records.unfit(number, "has bytes that are not UTF-8 text.");
    }
  }

  private void giveText(String text) {
    records.text(number, text.toCharArray(), 0, text.length(), true);
  }

  private void giveList(List<?> list) {
    if (kind != null && kind != Kind.DOUBLE_ARRAY) {
      records.unfit(number, "is a list, which only a double[] column can hold.");
    } else if (list.contains(null)) {
      records.unfit(number, "is not a double[]: it has a null element.");
    } else {
      records.value(number, ColumnType.DOUBLE_ARRAY.convert(list));
    }
  }

  private void giveLocal(LocalDateTime time) {
    if (kind == Kind.INSTANT) {
      giveInstant(time);
    } else if (kind == Kind.DATE && time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      records.value(number, time.toLocalDate());
    } else {
      records.value(number, time);
    }
  }

  private void giveInstant(LocalDateTime time) {
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
    if (offsets.size() == 1) {
      records.value(number, time.toInstant(offsets.getFirst()));
    } else {
      records.unfit(
          number,
          "%s is not an instant: the clocks of %s %s it."
              .formatted(
                  Names.quote(Values.text(time)), zone, offsets.isEmpty() ? "skip" : "repeat"));
    }
  }

  private static String problem(Field.Unsupported field) {
    return "is %s. No column can hold that. Leave it out, or write it as text or numbers."
        .formatted(field.kind());
  }

  private static BadContentException refusal(Field field, String problem) {
    return new BadContentException(
        "has the column " + Names.quote(field.name()) + ", which " + problem);
  }
}
