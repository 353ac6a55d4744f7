package dev.loadline.connectors.internal.replica;

import dev.loadline.connectors.internal.jdbc.WriteConnection;
import dev.loadline.store.internal.type.SchemaEdits;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Carries the dataset's renames and drops out on the replica's own tables. A node that is behind
 * may bring an old name back. That goes too, since each segment restates its rows under the new
 * one.
 */
record ReplicaEdits(WriteConnection writeConnection, ReplicaOwner owner, SchemaEdits edits) {

  void apply(Collection<ReplicaTable> tables) {
    Set<String> own =
        new HashSet<>(
            writeConnection.query(
                "SELECT name FROM %s WHERE dataset = ? AND projection = ?"
                    .formatted(owner.table(ReplicaSchema.OWNERS)),
                row -> row.getString(1),
                owner.dataset(),
                owner.projection()));
    Set<String> declared = tables.stream().map(ReplicaTable::name).collect(Collectors.toSet());
    for (ReplicaTable table : tables) {
      for (String old : fitted(edits.earlierNamesOf(table.table().name()))) {
        if (own.contains(old) && !declared.contains(old)) {
          move(old, own.add(table.name()) ? table.name() : null);
        }
      }
      if (own.contains(table.name())) {
        editColumns(table);
      }
    }
    own.stream()
        .filter(name -> !declared.contains(name) && edits.drops(name))
        .forEach(name -> move(name, null));
  }

  /** To null is to drop it. */
  private void move(String old, @Nullable String name) {
    String owners = owner.table(ReplicaSchema.OWNERS);
    if (name == null) {
      writeConnection.run("DROP TABLE IF EXISTS " + quoted(old));
      writeConnection.run("DELETE FROM %s WHERE name = ?".formatted(owners), old);
    } else {
      writeConnection.run(
          "ALTER TABLE IF EXISTS %s RENAME TO %s".formatted(quoted(old), Identifiers.quoted(name)));
      writeConnection.run("UPDATE %s SET name = ? WHERE name = ?".formatted(owners), name, old);
    }
  }

  private void editColumns(ReplicaTable table) {
    String name = table.table().name();
    Set<String> stored =
        new HashSet<>(ReplicaSchema.typesIn(writeConnection, table.quoted()).keySet());
    Set<String> going = new HashSet<>(stored);
    table.columns().forEach(column -> going.remove(column.name()));
    for (ReplicaColumn column : table.columns()) {
      for (String old : fitted(edits.earlierNamesOf(name, column.column().name()))) {
        if (going.remove(old)) {
          alter(
              table,
              stored.add(column.name())
                  ? "RENAME %s TO " + column.quoted().replace("%", "%%")
                  : "DROP %s",
              old);
        }
      }
    }
    going.stream()
        .filter(column -> edits.drops(name, column))
        .forEach(column -> alter(table, "DROP %s", column));
  }

  private void alter(ReplicaTable table, String action, String column) {
    writeConnection.run(
        "ALTER TABLE " + table.quoted() + " " + action.formatted(Identifiers.quoted(column)));
  }

  private String quoted(String table) {
    return owner.quotedSchema() + "." + Identifiers.quoted(table);
  }

  private static List<String> fitted(List<String> names) {
    return names.stream().map(Identifiers::fitted).toList();
  }
}
