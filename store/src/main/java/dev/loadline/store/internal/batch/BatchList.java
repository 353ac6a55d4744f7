package dev.loadline.store.internal.batch;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Batches with the same columns, whose rows each have an address. Any thread may use it, if the
 * batches are {@linkplain Batch#materialized materialized}.
 *
 * <pre>
 * address: [batch:17 bits][row:14 bits]
 * </pre>
 */
public final class BatchList {

  private static final int ADDRESS_BITS = 31;

  private static final int ROW_BITS = Integer.numberOfTrailingZeros(Batch.MOST_ROWS);

  public static final int MOST_BATCHES = 1 << (ADDRESS_BITS - ROW_BITS);

  private final Batch[] batches;

  /** By id, once they are first needed. Threads that race make the same. */
  private final @Nullable ColumnParts[] columns;

  private final boolean @Nullable [] @Nullable [] deleted;

  public BatchList(List<Batch> batches) {
    this.batches = batches.toArray(Batch[]::new);
    columns = new ColumnParts[batches.isEmpty() ? 0 : batches.getFirst().width()];
    deleted = ColumnParts.flagsOf(this.batches, Batch::deleted);
  }

  /** The rows of one batch or more, in turn, as one. */
  public static Batch joined(List<Batch> batches) {
    return batches.size() == 1 ? batches.getFirst() : new BatchList(batches).gatherAll();
  }

  public static int address(int batch, int row) {
    return batch << ROW_BITS | row;
  }

  public static int batchOf(int address) {
    return address >>> ROW_BITS;
  }

  public static int rowOf(int address) {
    return address & (Batch.MOST_ROWS - 1);
  }

  public List<Batch> batches() {
    return Arrays.asList(batches);
  }

  public Batch batchAt(int address) {
    return batches[batchOf(address)];
  }

  /** The addresses of all rows, which rise. */
  public int[] addresses() {
    int count = 0;
    for (Batch batch : batches) {
      count += batch.size();
    }
    int[] addresses = new int[count];
    for (int batch = 0, at = 0; batch < batches.length; batch++) {
      for (int row = 0, rows = batches[batch].size(); row < rows; row++) {
        addresses[at++] = address(batch, row);
      }
    }
    return addresses;
  }

  /** Each batch's vector for a column. */
  public Vector[] column(int id) {
    Vector[] parts = new Vector[batches.length];
    Arrays.setAll(parts, batch -> batches[batch].column(id));
    return parts;
  }

  /** The rows at {@code addresses[from]} up to {@code addresses[to]}, which must not change. */
  public Batch gather(int[] addresses, int from, int to) {
    return new Batch(
        to - from,
        columns.length,
        id -> parts(id).gather(addresses, from, to),
        ColumnParts.gatherFlags(deleted, addresses, from, to));
  }

  Batch gatherAll() {
    int[] addresses = addresses();
    return gather(addresses, 0, addresses.length);
  }

  private ColumnParts parts(int id) {
    ColumnParts parts = columns[id];
    if (parts == null) {
      parts = new ColumnParts(column(id));
      columns[id] = parts;
    }
    return parts;
  }
}
