package dev.loadline.processor.internal.seal;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.hash.SegmentHash;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One value of a key column that has been signed off. It is a row of a hidden table, and so is
 * journalled, copied and backed up as rows are.
 *
 * @param value as text, so that one table serves columns of any type
 */
public record Seal(String column, String value, Origin origin) {
  public static final Table TABLE =
      Table.named(Catalog.HIDDEN_PREFIX + "seals")
          .column("Column", ColumnType.STRING)
          .column("Value", ColumnType.STRING)
          .column("Id", ColumnType.STRING)
          .column("Token", ColumnType.STRING)
          .column("Time", ColumnType.INSTANT)
          .column("Actor", ColumnType.STRING)
          .column("Reason", ColumnType.STRING)
          .key("Column", "Value")
          .build();

  /**
   * The command that sets a seal.
   *
   * @param token the segment's, just after it
   */
  public record Origin(
      String id, StreamToken token, Instant time, @Nullable String actor, @Nullable String reason) {
    public static Origin of(Command command, String id, StreamToken token, Instant time) {
      return new Origin(
          id, token, time, command.actor().orElse(null), command.reason().orElse(null));
    }

    public Origin because(String other) {
      return new Origin(id, token, time, actor, other);
    }
  }

  public static Seal of(Row row) {
    return new Seal(
        row.getString("Column"),
        row.getString("Value"),
        new Origin(
            row.getString("Id"),
            StreamToken.parse(row.getString("Token")),
            row.getInstant("Time"),
            (String) row.get("Actor"),
            (String) row.get("Reason")));
  }

  /** One segment's, by column and by the value's text. */
  public static List<Seal> allIn(Tables segment) {
    return segment.query(TABLE.name()).stream().map(Seal::of).toList();
  }

  public static Optional<Seal> find(Tables segment, String column, Object value) {
    return segment.find(TABLE.name(), column, Values.text(value)).map(Seal::of);
  }

  public Row row() {
    return Row.of("Column", column, "Value", value, "Id", origin.id, "Time", origin.time)
        .with("Token", origin.token.toString())
        .with("Actor", origin.actor)
        .with("Reason", origin.reason);
  }

  /** As a scope is written, such as {@code AsOfDate=2026-01-05}. */
  public String name() {
    return nameOf(column, value);
  }

  public static String nameOf(String column, Object value) {
    return column + "=" + Values.text(value);
  }

  /** Says what is sealed, by whom and why, without a full stop. */
  public String description() {
    return Names.printable(
        "%s was sealed at %s%s%s"
            .formatted(
                Names.shortened(name()),
                origin.time.truncatedTo(ChronoUnit.SECONDS),
                origin.actor == null ? "" : " by " + Names.shortened(origin.actor),
                origin.reason == null ? "" : " (" + Names.shortened(origin.reason) + ")"));
  }

  /** Empty if the text is no value of the type. */
  public Optional<Object> valueAs(ColumnType type) {
    try {
      return Optional.of(type.convert(value));
    } catch (BadValueException ofAnotherType) {
      // Of all widenings, only this one cannot read the narrower type's text.
      return type.equals(ColumnType.TIMESTAMP)
          ? valueAs(ColumnType.DATE).map(day -> ((LocalDate) day).atStartOfDay())
          : Optional.empty();
    }
  }

  /** In an imported dataset, whose tokens begin again with the rows as they were imported. */
  public Seal imported() {
    return new Seal(
        column,
        value,
        new Origin(origin.id, StreamToken.START, origin.time, origin.actor, origin.reason));
  }

  /**
   * The seals that freeze the same rows in a dataset that may have renamed or widened the column.
   */
  public List<Seal> under(Definition dataset) {
    List<Seal> seals = new ArrayList<>();
    for (Table table : dataset.tables().values()) {
      for (String key : table.key()) {
        if (key.equals(column)
            || (table.findColumn(column).isEmpty()
                && dataset.edits().earlierNamesOf(table.name(), key).contains(column))) {
          valueAs(table.column(key).type())
              .map(typed -> new Seal(key, Values.text(typed), origin))
              .ifPresent(seals::add);
        }
      }
    }
    return seals.isEmpty() ? List.of(this) : seals.stream().distinct().toList();
  }

  /** The segments that hold it, which are those that its command goes to. */
  public IntStream segments(Definition dataset) {
    return dataset
        .routingColumn()
        .filter(routing -> routing.name().equals(column))
        .flatMap(routing -> valueAs(routing.type()))
        .map(typed -> IntStream.of(SegmentHash.segmentOf(typed, dataset.segments())))
        .orElseGet(() -> IntStream.range(0, dataset.segments()));
  }
}
