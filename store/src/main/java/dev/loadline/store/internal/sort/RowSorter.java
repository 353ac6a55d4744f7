package dev.loadline.store.internal.sort;

import dev.loadline.store.Row;
import dev.loadline.store.internal.codec.ByteSink;
import dev.loadline.store.internal.codec.Cells;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.RowBuilder;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.BlockWriter;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.Merge;
import dev.loadline.store.internal.layer.Run;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.view.Change;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes one table's rows in any order, and gives them as one run a partition. When the node's sort
 * memory is used up it spills a sorted run, and merges the runs at the end.
 *
 * <pre>
 * key:  [partition cell, unless the row's key starts with it][row's key]
 * rest: [record:4][line:4][deleted:1][row's other cells]
 * </pre>
 */
public final class RowSorter implements AutoCloseable {

  private static final int ORIGIN_BYTES = 9;

  private static final int RESERVATION_BYTES = 1 << 20;

  /** Sorted rows lie all over the arena. Fetching several at once overlaps their cache misses. */
  private static final int READ_AHEAD = 64;

  /** Where a row came from: its record's number in the load, and the line in its source. */
  public record Origin(int record, int line) {}

  /** Decides which rows stay. */
  public interface Arbiter {

    /** Whether the record's rows take part at all. */
    boolean admits(int record);

    /** Whether the later of two rows with one key takes the earlier one's place. */
    boolean prefersLater(Origin earlier, Origin later, Row row);

    void kept(int record);
  }

  private final TableLayout layout;
  private final Scratch scratch;
  private final ByteSink encoded = new ByteSink(256);
  private final List<Run> spilled = new ArrayList<>();
  private Arena arena = new Arena();

  private long reserved;

  public RowSorter(TableLayout layout, Scratch scratch) {
    this.layout = layout;
    this.scratch = scratch;
  }

  /** Adds the builder's row, or the deletion of its key. Records come in rising order. */
  public void add(RowBuilder row, boolean deleted, int record, int line) {
    encoded.truncate(0);
    if (!layout.partitionsFollowKeyOrder()) {
      row.writeCell(layout.partitionId(), encoded);
    }
    row.writeKey(encoded);
    int keyLength = encoded.size();
    encoded.putLow(record, 4);
    encoded.putLow(line, 4);
    encoded.put(deleted ? 1 : 0);
    if (!deleted) {
      row.writeRest(encoded);
    }
    arena.add(encoded.array(), keyLength, encoded.size());

    // The first reservation's worth is free, so that a busy node never spills row by row.
    while (arena.isFull() || arena.bytes() > reserved + RESERVATION_BYTES) {
      if (!arena.isFull() && scratch.sortMemory().tryReserve(RESERVATION_BYTES)) {
        reserved += RESERVATION_BYTES;
      } else {
        spill();
      }
    }
  }

  /** The rows that the arbiter leaves. It can be called again, with another arbiter. */
  public List<Change.Write> sort(Arbiter arbiter) {
    List<Entries> cursors = new ArrayList<>();
    spilled.forEach(run -> cursors.add(run.all()));
    cursors.add(sortedArena());
    Entries sorted = Merge.all(cursors).filter(entry -> arbiter.admits(intAt(entry, 0)));

    Output output = new Output();
    Entry held = sorted.next();
    while (held != null) {
      Entry next = sorted.next();
      if (next == null || next.compareKey(held) != 0) {
        arbiter.kept(intAt(held, 0));
        output.add(held);
        held = next;
      } else if (arbiter.prefersLater(
          origin(held), origin(next), layout.row(asRow(next).detached()))) {
        held = next;
      }
    }
    output.endPartition();
    return output.writes;
  }

  @Override
  public void close() {
    scratch.sortMemory().release(reserved);
    reserved = 0;

    arena = new Arena();
  }

  private void spill() {
    spilled.add(Run.of(sortedArena(), layout.schemaVersion(), scratch));
    close();
  }

  private Entries sortedArena() {
    int[] addresses = RadixSort.sort(arena);
    return new Entries() {
      private final Entry[] ahead = new Entry[Math.min(READ_AHEAD, addresses.length)];
      private int index;

      @Override
      public @Nullable Entry next() {
        if (index == addresses.length) {
          return null;
        }
        if (index % READ_AHEAD == 0) {
          for (int i = 0; i < READ_AHEAD && index + i < addresses.length; i++) {
            ahead[i] = arena.get(addresses[index + i]);
          }
        }
        return ahead[index++ % READ_AHEAD];
      }
    };
  }

  private static Origin origin(Entry sorted) {
    return new Origin(intAt(sorted, 0), intAt(sorted, 4));
  }

  private static int intAt(Entry sorted, int offset) {
    byte[] bytes = sorted.bytes();
    int at = sorted.keyEnd() + offset;
    return bytes[at] << 24
        | (bytes[at + 1] & 0xFF) << 16
        | (bytes[at + 2] & 0xFF) << 8
        | (bytes[at + 3] & 0xFF);
  }

  /** The row within a sorted entry, in a buffer that the next call reuses. */
  private Entry asRow(Entry sorted) {
    byte[] bytes = sorted.bytes();
    int keyFrom =
        layout.partitionsFollowKeyOrder() ? sorted.from() : Cells.end(bytes, sorted.from());
    encoded.truncate(0);
    encoded.put(bytes, keyFrom, sorted.keyEnd());
    int keyEnd = encoded.size();
    encoded.put(bytes, sorted.keyEnd() + ORIGIN_BYTES, sorted.end());
    boolean deleted = bytes[sorted.keyEnd() + ORIGIN_BYTES - 1] != 0;
    return new Entry(encoded.array(), 0, keyEnd, encoded.size(), deleted);
  }

  /** Cuts the sorted entries into one run a partition. */
  private final class Output {

    private final List<Change.Write> writes = new ArrayList<>();
    private @Nullable Partition partition;
    private Run.Builder run = new Run.Builder(scratch);
    private BlockWriter blocks = new BlockWriter(layout.schemaVersion(), run);

    void add(Entry sorted) {
      Entry row = asRow(sorted);
      if (partition == null || !sorted.keyStartsWith(partition.cell())) {
        endPartition();
        partition = layout.partitionOf(row);
      }
      blocks.add(row);
    }

    void endPartition() {
      if (partition != null) {
        blocks.flush();
        writes.add(new Change.Write(partition, run.build()));
        run = new Run.Builder(scratch);
        blocks = new BlockWriter(layout.schemaVersion(), run);
      }
    }
  }
}
