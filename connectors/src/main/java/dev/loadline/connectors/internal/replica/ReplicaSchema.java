package dev.loadline.connectors.internal.replica;

import dev.loadline.connectors.internal.jdbc.WriteConnection;
import dev.loadline.store.internal.type.SchemaEdits;
import dev.loadline.store.internal.value.Names;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Brings a database's tables in line with the dataset's. It renames and drops only what the dataset
 * names. {@code loadline_tables} says whose each table is, since a replica deletes rows, and must
 * notice when a table has gone.
 */
record ReplicaSchema(WriteConnection writeConnection, ReplicaOwner owner) {
  static final String OWNERS = "loadline_tables";

  /** The advisory lock of whoever changes tables: "loadline" in ASCII. */
  private static final long SETTING_UP = 0x6c6f61646c696e65L;

  /** Creates the replica's own tables, and commits. If they exist, it waits for no lock. */
  void setUpOwn() {
    if (exists(owner.table(ReplicaPosition.TABLE)) && exists(owner.table(OWNERS))) {
      return;
    }
    lock();
    // IF NOT EXISTS would need the right to create, even where there is nothing to do.
    if (!holds("SELECT 1 FROM pg_namespace WHERE nspname = ?", owner.schema())) {
      writeConnection.run("CREATE SCHEMA " + owner.quotedSchema());
    }
    if (!exists(owner.table(ReplicaPosition.TABLE))) {
      ReplicaPosition.createTable(writeConnection, owner);
    }
    if (!exists(owner.table(OWNERS))) {
      writeConnection.run(
          "CREATE TABLE %s (name text PRIMARY KEY, dataset text NOT NULL, projection text NOT NULL)"
              .formatted(owner.table(OWNERS)));
    }
    writeConnection.commit();
  }

  /** Renames, drops, widens and creates tables and columns, and commits. */
  void setUp(Collection<ReplicaTable> tables, SchemaEdits edits) {
    lock();
    new ReplicaEdits(writeConnection, owner, edits).apply(tables);
    tables.forEach(this::setUp);
    writeConnection.commit();
  }

  private void lock() {
    // A node that freezes here must not hold up the others for good.
    writeConnection.run("SET LOCAL idle_in_transaction_session_timeout = '1min'");
    writeConnection.run("SELECT pg_advisory_xact_lock(?)", SETTING_UP);
  }

  private void setUp(ReplicaTable table) {
    boolean known = isKnown(table);
    if (!exists(table.quoted())) {
      table.create(writeConnection);
      if (known) {
        ReplicaPosition.forgetAll(writeConnection, owner);
      }
    } else if (known || !holds("SELECT 1 FROM " + table.quoted() + " LIMIT 1")) {
      addColumns(table);
    } else {
      throw refusal(
          table, "has rows that are not the replica's", "Empty it, or choose another schema.");
    }
    if (!known) {
      writeConnection.run(
          "INSERT INTO %s VALUES (?, ?, ?)".formatted(owner.table(OWNERS)),
          table.name(),
          owner.dataset(),
          owner.projection());
    }
  }

  private boolean isKnown(ReplicaTable table) {
    List<ReplicaOwner> owners =
        writeConnection.query(
            "SELECT dataset, projection FROM %s WHERE name = ?".formatted(owner.table(OWNERS)),
            row -> new ReplicaOwner(row.getString(1), row.getString(2), owner.schema()),
            table.name());
    if (owners.isEmpty() || owners.contains(owner)) {
      return !owners.isEmpty();
    }
    ReplicaOwner other = owners.getFirst();
    throw refusal(
        table,
        "belongs to the projection %s of the dataset %s"
            .formatted(Names.quote(other.projection()), Names.quote(other.dataset())),
        "Choose another schema, or drop the table and delete its row of " + OWNERS + ".");
  }

  private void addColumns(ReplicaTable table) {
    Map<String, String> types = typesIn(writeConnection, table.quoted());
    for (ReplicaColumn column : table.columns()) {
      String type = types.get(column.name());
      if (type == null) {
        writeConnection.run(
            "ALTER TABLE %s ADD %s %s".formatted(table.quoted(), column.quoted(), column.type()));
      } else if (column.isWiderThan(type)) {
        writeConnection.run(
            "ALTER TABLE %s ALTER %s TYPE %s"
                .formatted(table.quoted(), column.quoted(), column.type()));
      } else if (!type.equals(column.type())) {
        throw refusal(
            table,
            "has %s as %s, but the dataset needs %s"
                .formatted(column.quoted(), type, column.type()),
            "Drop the table, and the replica fills it again.");
      }
    }
  }

  /** By the columns' names; empty if there is no such table. */
  static Map<String, String> typesIn(WriteConnection writeConnection, String quotedTable) {
    return writeConnection
        .query(
            """
            SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute
            WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped""",
            row -> Map.entry(row.getString(1), row.getString(2)),
            quotedTable)
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private boolean exists(String quotedTable) {
    return holds("SELECT 1 WHERE to_regclass(?) IS NOT NULL", quotedTable);
  }

  private boolean holds(String query, Object... values) {
    return !writeConnection.query(query, row -> true, values).isEmpty();
  }

  private static ReplicaException refusal(ReplicaTable table, String fact, String nextStep) {
    return new ReplicaException(
        "The table %s %s. It was not changed. %s".formatted(table.quoted(), fact, nextStep));
  }
}
