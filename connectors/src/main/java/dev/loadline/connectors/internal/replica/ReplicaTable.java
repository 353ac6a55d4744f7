package dev.loadline.connectors.internal.replica;

import static java.util.stream.Collectors.joining;

import dev.loadline.connectors.internal.jdbc.WriteConnection;
import dev.loadline.processor.projection.Segments;
import dev.loadline.store.Table;
import dev.loadline.store.internal.bytes.ByteSink;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.jspecify.annotations.Nullable;

/** A table in PostgreSQL, and its statements. Rows are bound as one text array for each column. */
final class ReplicaTable {
  private final Table table;
  private final String quoted;

  /** The key's come first. */
  private final List<ReplicaColumn> columns;

  private final List<ReplicaColumn> key;
  private final String upsert;
  private final String delete;

  ReplicaTable(String quotedSchema, Table table, boolean timesAsText) {
    this.table = table;
    quoted = quotedSchema + "." + Identifiers.quoted(name());
    columns =
        Stream.concat(table.key().stream(), table.columnNames().stream())
            .distinct()
            .map(name -> new ReplicaColumn(table.name(), table.column(name), timesAsText))
            .toList();
    key = columns.subList(0, table.key().size());
    List<ReplicaColumn> others = columns.subList(key.size(), columns.size());
    upsert =
        "INSERT INTO %s (%s) %s ON CONFLICT (%s) DO %s"
            .formatted(
                quoted,
                list(columns, ReplicaColumn::quoted),
                boundRows(columns),
                list(key, ReplicaColumn::quoted),
                others.isEmpty()
                    ? "NOTHING"
                    : "UPDATE SET " + list(others, c -> c.quoted() + " = excluded." + c.quoted()));
    delete =
        "DELETE FROM %s WHERE (%s) IN (%s)"
            .formatted(quoted, list(key, ReplicaColumn::quoted), boundRows(key));
  }

  Table table() {
    return table;
  }

  String name() {
    return Identifiers.fitted(table.name());
  }

  String quoted() {
    return quoted;
  }

  List<ReplicaColumn> columns() {
    return columns;
  }

  List<ReplicaColumn> key() {
    return key;
  }

  /** Only the key is NOT NULL, since a dataset may later drop a {@code notNull}. */
  void create(WriteConnection writeConnection) {
    List<String> order = table.columnNames();
    List<ReplicaColumn> declared = new ArrayList<>(columns);
    declared.sort(Comparator.comparingInt(c -> order.indexOf(c.column().name())));
    writeConnection.run(
        "CREATE TABLE %s (%s, PRIMARY KEY (%s))"
            .formatted(
                quoted,
                list(declared, c -> c.quoted() + " " + c.type()),
                list(key, ReplicaColumn::quoted)));
  }

  /** Takes {@link CopyText}. False, with nothing written, if these rows need an upsert. */
  boolean copy(WriteConnection writeConnection, ByteSink rows) {
    return writeConnection.tryCopy(
        "COPY %s (%s) FROM STDIN".formatted(quoted, list(columns, ReplicaColumn::quoted)),
        rows.array(),
        rows.size());
  }

  /** No two rows may have one key. */
  void upsert(WriteConnection writeConnection, List<List<@Nullable String>> rows) {
    run(writeConnection, upsert, rows);
  }

  void delete(WriteConnection writeConnection, List<List<@Nullable String>> keys) {
    run(writeConnection, delete, keys);
  }

  /**
   * Deletes the rows of one segment. Unlike TRUNCATE, this leaves them to readers until the commit.
   */
  void clear(WriteConnection writeConnection, Segment segment) {
    if (segment.getMask() == 0 || table.partitionBy().isEmpty()) {
      writeConnection.run("DELETE FROM " + quoted);
      return;
    }
    ReplicaColumn by = key.get(table.key().indexOf(table.partitionBy().orElseThrow()));
    String[] own =
        writeConnection
            .query("SELECT DISTINCT %s FROM %s".formatted(by.quoted(), quoted), by::read)
            .stream()
            .filter(value -> Segments.holds(segment, value))
            .map(by::text)
            .toArray(String[]::new);
    writeConnection.run(
        "DELETE FROM %s WHERE %s IN (%s)".formatted(quoted, by.quoted(), boundRows(List.of(by))),
        (Object) own);
  }

  private static void run(
      WriteConnection writeConnection, String sql, List<List<@Nullable String>> rows) {
    if (rows.isEmpty()) {
      return;
    }
    @Nullable String[][] arrays = new String[rows.getFirst().size()][rows.size()];
    for (int row = 0; row < rows.size(); row++) {
      for (int column = 0; column < arrays.length; column++) {
        arrays[column][row] = rows.get(row).get(column);
      }
    }
    writeConnection.run(sql, (Object[]) arrays);
  }

  private static String boundRows(List<ReplicaColumn> columns) {
    return "SELECT %s FROM ROWS FROM (%s) AS bound (%s)"
        .formatted(
            list(columns, c -> "bound." + c.quoted() + "::" + c.type()),
            list(columns, c -> "unnest(?::text[])"),
            list(columns, ReplicaColumn::quoted));
  }

  private static String list(List<ReplicaColumn> columns, Function<ReplicaColumn, String> text) {
    return columns.stream().map(text).collect(joining(", "));
  }
}
