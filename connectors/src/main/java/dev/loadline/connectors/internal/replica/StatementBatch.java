package dev.loadline.connectors.internal.replica;

import dev.loadline.connectors.internal.jdbc.WriteConnection;
import dev.loadline.processor.projection.RowChanged;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Successive changes to one table. The new rows that lead take one COPY, and the rest two
 * statements at most, in which a key's last change wins.
 */
final class StatementBatch {
  private static final int FULL_BYTES = 2 << 20;

  /** For fewer rows, COPY does not pay for its round trips. */
  private static final int WORTH_COPYING = 100;

  /** About what a change takes of the heap beside its cells. */
  private static final int CHANGE_BYTES = 96;

  /** What a cell takes beside its characters: in a vector, and as a string. */
  private static final int COPIED_CELL_BYTES = 8;

  private static final int BOUND_CELL_BYTES = 48;

  private final ReplicaTable table;
  private final List<RowChanged> added = new ArrayList<>();
  private final CopyText addedText;
  private final Map<List<@Nullable String>, List<@Nullable String>> upserts = new LinkedHashMap<>();
  private final Set<List<@Nullable String>> deletes = new LinkedHashSet<>();
  private long bytes;

  StatementBatch(ReplicaTable table) {
    this.table = table;
    addedText = new CopyText(table.columns());
  }

  boolean hasRoomFor(ReplicaTable changed) {
    return table.equals(changed) && bytes + 2L * addedText.bytes().size() < FULL_BYTES;
  }

  void add(RowChanged change) {
    boolean isNew =
        change.kind() == RowChanged.Kind.CREATE || change.kind() == RowChanged.Kind.READ;
    if (isNew && upserts.isEmpty() && deletes.isEmpty()) {
      addedText.add(change.row());
      added.add(change);
      bytes += CHANGE_BYTES + (long) COPIED_CELL_BYTES * table.columns().size();
    } else {
      bind(change);
    }
  }

  /** A replay, or a change by hand, may have left a key that a new row has. */
  void write(WriteConnection writeConnection) {
    if (added.size() < WORTH_COPYING || !table.copy(writeConnection, addedText.bytes())) {
      StatementBatch first = new StatementBatch(table);
      added.forEach(first::bind);
      first.writeBound(writeConnection);
    }
    writeBound(writeConnection);
  }

  private void writeBound(WriteConnection writeConnection) {
    table.delete(writeConnection, List.copyOf(deletes));
    table.upsert(writeConnection, List.copyOf(upserts.values()));
  }

  private void bind(RowChanged change) {
    boolean deleted = change.kind() == RowChanged.Kind.DELETE;
    List<ReplicaColumn> columns = deleted ? table.key() : table.columns();
    List<@Nullable String> cells = new ArrayList<>(columns.size());
    for (ReplicaColumn column : columns) {
      String text = column.text(change.row().get(column.column().name()));
      bytes += BOUND_CELL_BYTES + (text == null ? 0 : text.length());
      cells.add(text);
    }
    List<@Nullable String> key = cells.subList(0, table.key().size());
    if (deleted) {
      upserts.remove(key);
      deletes.add(key);
    } else {
      deletes.remove(key);
      upserts.put(key, cells);
    }
  }
}
