package dev.loadline.processor.internal.past;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.value.Names;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The versions of some rows, oldest first, as a table: where each came from, and then its cells.
 */
public final class Trace {
  private static final int MOST_VERSIONS = 100_000;
  private static final long MOST_BYTES = 16 << 20;
  private static final int ROWS_IN_A_BATCH = 1024;

  /** The operation that made some versions. All of it is null where that is no longer known. */
  record Cause(
      @Nullable Instant time,
      @Nullable String command,
      @Nullable String operation,
      @Nullable String actor,
      @Nullable String reason) {
    static final Cause UNKNOWN = new Cause(null, null, null, null, null);

    static Cause of(Outcome outcome) {
      Outcome.Request asked = outcome.command();
      return asked == null
          ? new Cause(outcome.time(), outcome.id(), null, null, null)
          : new Cause(
              outcome.time(),
              outcome.id(),
              asked.operation().name(),
              asked.actor(),
              asked.reason());
    }
  }

  /** A row that was removed has only its key. */
  private record Version(
      Cause cause, String change, @Nullable String source, Row row, Instant order) {}

  private final TableLayout layout;
  private final Condition keys;
  private final List<Version> versions = new ArrayList<>();
  private final Map<Partition, Instant> latest = new HashMap<>();
  private long bytes;
  private @Nullable Instant trimmedBefore;

  Trace(TableLayout layout, Scope where) {
    this.layout = layout;
    where.keys().forEach(layout::idOf);
    List<String> key = layout.table().key();
    if (where.keys().isEmpty() || !key.containsAll(where.keys())) {
      throw new IllegalArgumentException(
          "A trace follows rows by their key. Select them by some or all of %s, and by no other column."
              .formatted(Names.list(key)));
    }
    keys = where.condition(key);
  }

  /** If the journal has been trimmed, the time before which versions may be missing. */
  public Optional<Instant> trimmedBefore() {
    return Optional.ofNullable(trimmedBefore);
  }

  public List<Column> columns() {
    List<Column> own = layout.table().columns();
    AddedColumns added = new AddedColumns(own);
    List<Column> columns = new ArrayList<>(List.of(added.named("time", ColumnType.INSTANT)));
    Stream.of("change", "command", "operation", "actor", "reason", "source")
        .forEach(name -> columns.add(added.named(name, ColumnType.STRING)));
    own.forEach(
        column ->
            columns.add(
                new Column(
                    column.name(), column.type(), layout.idOf(column.name()) >= layout.keySize())));
    return columns;
  }

  public Batches rows() {
    versions.sort(Comparator.comparing(Version::order));
    return Batches.concat(
        IntStream.iterate(0, from -> from < versions.size(), from -> from + ROWS_IN_A_BATCH)
            .<Supplier<Batches>>mapToObj(
                from ->
                    () ->
                        Batches.of(
                            List.of(
                                batchOf(
                                    versions.subList(
                                        from, Math.min(versions.size(), from + ROWS_IN_A_BATCH))))))
            .iterator());
  }

  Condition keys() {
    return keys;
  }

  void startsAt(Instant time) {
    trimmedBefore = trimmedBefore == null || time.isAfter(trimmedBefore) ? time : trimmedBefore;
  }

  /** A partition's versions come in their order, which stands even if a clock was set back. */
  void add(Cause cause, String change, @Nullable String source, TableLayout stored, Entry row) {
    bytes += row.size();
    requireRoom(0, 0);
    Instant order =
        latest.merge(
            stored.partitionOf(row),
            Objects.requireNonNullElse(cause.time(), Instant.MIN),
            (a, b) -> a.isAfter(b) ? a : b);
    versions.add(new Version(cause, change, source, stored.row(row), order));
  }

  /** Throws unless so many more versions would fit. */
  void requireRoom(int more, long moreBytes) {
    if (versions.size() + more >= MOST_VERSIONS || bytes + moreBytes > MOST_BYTES) {
      throw new IllegalArgumentException(
          "The trace has over %s versions or %s MiB. Select fewer rows, or see what changed with loadline diff."
              .formatted(MOST_VERSIONS, MOST_BYTES >> 20));
    }
  }

  private Batch batchOf(List<Version> some) {
    Vector[] columns =
        columns().stream()
            .map(column -> new Vector(column.type(), some.size()))
            .toArray(Vector[]::new);
    for (Version version : some) {
      Cause cause = version.cause;
      List<@Nullable Object> cells =
          new ArrayList<@Nullable Object>(
              Arrays.asList(
                  cause.time,
                  version.change,
                  cause.command,
                  cause.operation,
                  cause.actor,
                  cause.reason,
                  version.source));
      layout
          .table()
          .columnNames()
          .forEach(
              name ->
                  cells.add(version.row.columns().contains(name) ? version.row.get(name) : null));
      for (int id = 0; id < columns.length; id++) {
        columns[id].value(cells.get(id));
      }
    }
    return Batch.of(columns, null);
  }
}
