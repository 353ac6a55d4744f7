package dev.loadline.store.internal.query;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.RowCodec;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.view.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the rows whose keys start with given values, where that is quicker than a scan. */
public record PrefixLookup(View view, TableLayout table) {
  /** So many look-ups in a partition are always worth it. */
  private static final int FEW = 32;

  /** As many rows as a scan passes in the time of one look-up of a row, and of a range. */
  private static final int COST_OF_A_ROW = 256;

  private static final int COST_OF_A_RANGE = 8192;

  /**
   * The rows, one partition after another and in key order. Empty if they should be scanned for.
   *
   * @param values the wanted combinations, as a vector for each column by id, or null for a column
   *     that may have any value. Columns after the first such one are not heeded, but for the
   *     partition column, which may be left open anywhere
   */
  public Optional<Batches> rows(IntFunction<@Nullable Vector> values, int count) {
    Vector[] cells = new Vector[table.keySize()];
    int length = 0;
    boolean narrows = false;
    for (; length < cells.length; length++) {
      Vector given = values.apply(length);
      if (given == null && length != table.partitionId()) {
        break;
      }
      narrows |= length != table.partitionId();
      if (given != null) {
        cells[length] = given;
      }
    }
    if (!narrows && length < cells.length) {
      return Optional.empty();
    }
    boolean whole = length == cells.length;
    List<Supplier<Batches>> cursors = new ArrayList<>();
    for (var wanted : prefixes(values, Arrays.copyOf(cells, length), count).entrySet()) {
      Layers layers = view.layers(wanted.getKey());
      int lookUps = wanted.getValue().size() - FEW;
      if (lookUps > 0
          && (long) lookUps * (whole ? COST_OF_A_ROW : COST_OF_A_RANGE) > layers.estimatedRows()) {
        return Optional.empty();
      }
      if (whole) {
        cursors.add(() -> found(wanted.getKey(), wanted.getValue()));
      } else {
        for (byte[] prefix : wanted.getValue()) {
          KeyRange range = new KeyRange(prefix, KeyRange.justAfter(prefix));
          cursors.add(() -> layers.batches(BlockSchema.of(table), range));
        }
      }
    }
    return Optional.of(
        cursors.size() == 1 ? cursors.getFirst().get() : Batches.concat(cursors.iterator()));
  }

  private SortedMap<Partition, SortedSet<byte[]>> prefixes(
      IntFunction<@Nullable Vector> values, Vector[] cells, int count) {
    SortedMap<Partition, SortedSet<byte[]>> prefixes = new TreeMap<>();
    int id = table.partitionId();
    Vector named = id < 0 ? null : values.apply(id);
    if (named != null) {
      Batch partitions = Batch.of(new Vector[] {named}, null);
      for (int row = 0; row < count; row++) {
        add(prefixes, new Partition(table.id(), RowCodec.key(partitions, row, 1)), cells, row);
      }
      return prefixes;
    }
    for (Partition partition :
        id < 0 ? List.of(Partition.firstOf(table.id())) : view.partitions(table.id())) {
      if (id >= 0 && id < cells.length) {
        cells[id] = Vector.constant(table.types().get(id), table.valueOf(partition), count);
      }
      for (int row = 0; row < count; row++) {
        add(prefixes, partition, cells, row);
      }
    }
    return prefixes;
  }

  private static void add(
      SortedMap<Partition, SortedSet<byte[]>> prefixes,
      Partition partition,
      Vector[] cells,
      int row) {
    prefixes
        .computeIfAbsent(partition, first -> new TreeSet<>(Arrays::compareUnsigned))
        .add(RowCodec.key(Batch.of(cells, null), row, cells.length));
  }

  private Batches found(Partition partition, SortedSet<byte[]> keys) {
    var rest = keys.iterator();
    return () -> {
      List<Entry> rows = new ArrayList<>();
      long bytes = 0;
      while (rest.hasNext() && rows.size() < Batch.MOST_ROWS && bytes < 1 << 20) {
        Entry row = view.findRow(partition, rest.next());
        if (row != null) {
          rows.add(row);
          bytes += row.size();
        }
      }
      return rows.isEmpty() ? null : RowCodec.toBatch(rows, BlockSchema.of(table));
    };
  }
}
