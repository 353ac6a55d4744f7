package dev.loadline.processor.internal.projection.json;

import dev.loadline.processor.projection.PublishedOperation;
import dev.loadline.processor.projection.RowChanged;
import dev.loadline.store.Table;
import dev.loadline.store.internal.rocks.DiskMap;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns a restatement into the changes that take a Debezium feed's consumers from the rows that
 * they have been sent to the restated ones. Deletes come first, since a key that is written in a
 * new way may be the same key to a consumer.
 */
public final class RestatedDifference implements AutoCloseable {
  // [SENT][table:4][record's key]    -> the row that consumers hold
  // [CHANGED][table:4][record's key] -> [length of the old row:4][old row, if any][new row]
  private static final byte SENT = 0;
  private static final byte CHANGED = 1;
  private static final int HEAD = 1 + Integer.BYTES;

  private final PublishedOperation operation;
  private final DebeziumRecords records;
  private final Map<String, Integer> tables = new HashMap<>();
  private final DiskMap rows;

  public RestatedDifference(PublishedOperation operation, DebeziumRecords records, Path folder) {
    this.operation = operation;
    this.records = records;
    operation.restated().forEach(table -> tables.put(table.name(), tables.size()));
    rows = new DiskMap(folder);
  }

  /** First, each record of the restated tables' Kafka topics, in order. */
  public void sent(Table table, byte[] key, byte @Nullable [] value) {
    rows.put(entry(SENT, table, key), value == null ? null : DebeziumRecords.afterIn(value));
  }

  /** Then each of the restatement's rows. */
  public void restated(RowChanged read) {
    byte[] key = records.key(read);
    byte[] after = records.after(read);
    byte[] sent = entry(SENT, read.table(), key);
    byte[] before = rows.get(sent);
    if (before != null) {
      rows.put(sent, null);
    }
    if (!Arrays.equals(before, after)) {
      byte[] old = before == null ? new byte[0] : before;
      ByteBuffer both = ByteBuffer.allocate(Integer.BYTES + old.length + after.length);
      rows.put(
          entry(CHANGED, read.table(), key), both.putInt(old.length).put(old).put(after).array());
    }
  }

  /** Last, makes the records. */
  public void publish(Runnable afterEach) {
    rows.forEach(
        (entry, value) -> {
          if (entry[0] == SENT) {
            publish(entry, RowChanged.Kind.DELETE, value, null);
          } else {
            int middle = Integer.BYTES + ByteBuffer.wrap(value).getInt();
            byte[] after = Arrays.copyOfRange(value, middle, value.length);
            if (middle == Integer.BYTES) {
              publish(entry, RowChanged.Kind.READ, null, after);
            } else {
              publish(
                  entry,
                  RowChanged.Kind.UPDATE,
                  Arrays.copyOfRange(value, Integer.BYTES, middle),
                  after);
            }
          }
          afterEach.run();
        });
  }

  @Override
  public void close() {
    rows.close();
  }

  private void publish(
      byte[] entry, RowChanged.Kind kind, byte @Nullable [] before, byte @Nullable [] after) {
    Table table = operation.restated().get(ByteBuffer.wrap(entry).getInt(1));
    records.change(
        new RowChanged(operation, 0, 0, table, kind, null, null, null, null),
        Arrays.copyOfRange(entry, HEAD, entry.length),
        before,
        after);
  }

  private byte[] entry(byte kind, Table table, byte[] key) {
    return ByteBuffer.allocate(HEAD + key.length)
        .put(kind)
        .putInt(Objects.requireNonNull(tables.get(table.name())))
        .put(key)
        .array();
  }
}
