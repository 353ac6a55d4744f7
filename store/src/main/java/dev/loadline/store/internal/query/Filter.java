package dev.loadline.store.internal.query;

import static java.util.Objects.requireNonNull;

import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.RowCodec;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.BlockLayer;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layer;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.layer.SortedBatches;
import dev.loadline.store.internal.type.Conditions;
import dev.loadline.store.internal.view.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A condition bound to a table, and split by what each part can save: whole partitions, a range of
 * keys, whole blocks, or the columns that it does not test.
 */
public final class Filter {

  private static final long ROWS_IN_A_PART = 1 << 16;

  /** A look-up takes about as long as testing so many rows in a scan. */
  private static final long ROWS_FOR_A_LOOK_UP = 128;

  private final TableLayout layout;
  private final BlockSchema schema;
  private final List<Runnable> guards = new ArrayList<>();
  private final List<ColumnTest> partitionTests = new ArrayList<>();
  private final KeyBounds keys;
  private final List<ColumnTest> columnTests = new ArrayList<>();

  /** A caller's own tests see only the rows that the other parts leave. */
  private final List<Conditions.Matching> ownTests = new ArrayList<>();

  private @Nullable Set<Partition> listedPartitions;

  public Filter(TableLayout layout, Condition condition) {
    this(layout, condition, () -> {});
  }

  /**
   * Throws an {@link IllegalArgumentException} for an unknown column or a value of another type.
   *
   * @param guard runs before each batch or single row that is looked at, and throws to stop
   */
  public Filter(TableLayout layout, Condition condition, Runnable guard) {
    this.layout = layout;
    guards.add(guard);
    schema = BlockSchema.of(layout);
    List<Condition> onRows = new ArrayList<>();
    for (Condition part : Conditions.parts(condition)) {
      if (part instanceof Conditions.Matching own) {
        ownTests.add(own);
      } else if (part instanceof Conditions.Guarded guarded) {
        guards.add(guarded.guard());
      } else if (!readsOnlyThePartitionColumn(part)) {
        onRows.add(part);
      } else if (listedPartitions == null && part instanceof Conditions.In listing) {
        listedPartitions = new TreeSet<>();
        for (Object value : listing.values()) {
          listedPartitions.add(layout.partitionFor(value));
        }
      } else {
        partitionTests.add(ColumnTest.of(part, layout, this::guard));
      }
    }
    keys = new KeyBounds(layout, onRows);
    onRows.forEach(part -> columnTests.add(ColumnTest.of(part, layout, this::guard)));
  }

  /** The partitions that can hold a match, in order. */
  public List<Partition> partitions(View view) {
    return partitions(() -> view.partitions(layout.id()));
  }

  /** The same among all that there are, which it asks for only if the condition lists none. */
  public List<Partition> partitions(Supplier<List<Partition>> all) {
    List<Partition> admitted = new ArrayList<>();
    for (Partition candidate : listedPartitions == null ? all.get() : listedPartitions) {
      if (admits(candidate)) {
        admitted.add(candidate);
      }
    }
    return admitted;
  }

  /** Whether every row of those partitions matches. */
  public boolean takesWholePartitions() {
    return columnTests.isEmpty() && ownTests.isEmpty() && keys.takesAllKeys();
  }

  /** The partition's matching rows. A column is fetched only once it is tested or asked for. */
  public Batches batches(Partition partition, Layers layers) {
    return candidates(partition, layers, KeyRange.ALL).batches().map(this::matching);
  }

  /**
   * The matching rows of these partitions in turn, in parts for threads to share. A large partition
   * is cut between its blocks, and small ones are put together. Nothing is read before a part is.
   */
  List<Batches> parts(List<Partition> partitions, View view) {
    List<Batches> parts = new ArrayList<>();
    List<Supplier<Batches>> cursors = new ArrayList<>();
    long rows = 0;
    for (Partition partition : partitions) {
      // The layers are taken now, so that later writes stay out of sight.
      Layers layers = view.layers(partition);
      BlockLayer largest = keys.fixesAColumn() || looksUp(layers) ? null : largestOf(layers);
      long own = largest == null ? 0 : largest.knownRows().orElse(0);
      long pieces = Math.max(1, own / ROWS_IN_A_PART);
      for (long piece = 0; piece < pieces; piece++) {
        long number = piece;
        cursors.add(
            () -> {
              KeyRange range =
                  largest == null || pieces == 1 ? KeyRange.ALL : pieceOf(largest, number, pieces);
              return candidates(partition, layers, range).batches().map(this::matching);
            });
        rows += own / pieces;
        if (rows >= ROWS_IN_A_PART) {
          parts.add(Batches.concat(List.copyOf(cursors).iterator()));
          cursors.clear();
          rows = 0;
        }
      }
    }
    if (!cursors.isEmpty() || parts.isEmpty()) {
      parts.add(Batches.concat(cursors.iterator()));
    }
    return parts;
  }

  private static @Nullable BlockLayer largestOf(Layers layers) {
    BlockLayer largest = null;
    for (Layer layer : layers.oldestFirst()) {
      if (layer instanceof BlockLayer blocks
          && (largest == null || blocks.knownRows().orElse(0) > largest.knownRows().orElse(0))) {
        largest = blocks;
      }
    }
    return largest;
  }

  private static KeyRange pieceOf(BlockLayer layer, long piece, long pieces) {
    byte[] before = piece == 0 ? null : requireNonNull(layer.lastKeyAtRow(piece * ROWS_IN_A_PART));
    byte[] last =
        layer.lastKeyAtRow(piece + 1 < pieces ? (piece + 1) * ROWS_IN_A_PART : Long.MAX_VALUE);
    return new KeyRange(
        before == null ? Layers.START : KeyRange.justAfter(before),
        last == null ? null : KeyRange.justAfter(last));
  }

  /** The partition's rows and deletions that have a key within these, and one that can match. */
  public SortedBatches candidates(Partition partition, Layers layers, KeyRange within) {
    KeyRange range = keys.in(partition).within(within);
    return looksUp(layers)
        ? lookedUp(keys.prefixes(partition), layers, range)
        : scan(layers, range);
  }

  private SortedBatches scan(Layers layers, KeyRange range) {
    return range.to() != null && Arrays.compareUnsigned(range.from(), range.to()) >= 0
        ? () -> null
        : layers.withDeletions(schema, range);
  }

  private boolean looksUp(Layers layers) {
    if (keys.lookUps().isEmpty()) {
      return false;
    }
    long rows = 0;
    for (Layer layer : layers.oldestFirst()) {
      rows += layer.knownRows().orElse(ROWS_IN_A_PART);
    }
    return keys.lookUps().getAsLong() * ROWS_FOR_A_LOOK_UP <= rows;
  }

  private SortedBatches lookedUp(List<byte[]> prefixes, Layers layers, KeyRange within) {
    Iterator<byte[]> each = prefixes.iterator();
    if (keys.listsWholeKeys()) {
      Entries found =
          () -> {
            while (each.hasNext()) {
              Entry entry = layers.find(each.next());
              if (entry != null && within.holds(entry)) {
                return entry;
              }
            }
            return null;
          };
      return SortedBatches.of(found, schema);
    }
    return new SortedBatches() {
      private SortedBatches current = () -> null;

      @Override
      public @Nullable Keyed next() {
        Keyed rows = current.next();
        while (rows == null && each.hasNext()) {
          byte[] prefix = each.next();
          current = scan(layers, within.within(new KeyRange(prefix, KeyRange.justAfter(prefix))));
          rows = current.next();
        }
        return rows;
      }
    };
  }

  /** The matching rows of some {@link #candidates}. */
  public Batch matching(Batch candidates) {
    Batch rows = testColumns(candidates);
    for (Conditions.Matching own : ownTests) {
      rows = ColumnTest.of(own, layout, this::guard).filter(rows);
    }
    return rows;
  }

  /** The partition's matching rows one at a time, for a reader that wants all of their columns. */
  public Entries rows(Partition partition, Layers layers, KeyRange within) {
    Entries entries =
        columnTests.isEmpty()
            ? layers.entries(keys.in(partition).within(within))
            : Entries.of(
                candidates(partition, layers, within).batches().map(this::testColumns),
                layout.keySize());
    return entries.filter(
        entry -> {
          guard();
          return !entry.deleted() && passesOwnTests(entry);
        });
  }

  public long count(Partition partition, Layers layers) {
    return takesWholePartitions()
        ? layers.countRows(layout)
        : batches(partition, layers).countRows();
  }

  /** Whether the partition's row matches. */
  public boolean matches(Partition partition, Entry row) {
    return (listedPartitions == null || listedPartitions.contains(partition))
        && admits(partition)
        && keys.in(partition).holds(row)
        && (columnTests.isEmpty() || testColumns(RowCodec.toBatch(List.of(row), schema)).size() > 0)
        && passesOwnTests(row);
  }

  private void guard() {
    for (int i = 0; i < guards.size(); i++) {
      guards.get(i).run();
    }
  }

  private Batch testColumns(Batch candidates) {
    guard();
    Batch rows = candidates.withoutDeletions();
    return columnTests.isEmpty() ? rows : new ColumnTest.Conjunction(columnTests).filter(rows);
  }

  private boolean passesOwnTests(Entry entry) {
    Row row = layout.row(entry);
    for (Conditions.Matching own : ownTests) {
      if (!own.test().test(row)) {
        return false;
      }
    }
    return true;
  }

  private boolean admits(Partition partition) {
    if (partitionTests.isEmpty()) {
      return true;
    }
    Batch value =
        new Batch(
            1,
            schema.types().size(),
            id -> Vector.constant(schema.types().get(id), layout.valueOf(partition), 1),
            null);
    return new ColumnTest.Conjunction(partitionTests).narrow(value, new int[1], 1) == 1;
  }

  private boolean readsOnlyThePartitionColumn(Condition condition) {
    return switch (condition) {
      case Conditions.In in -> layout.idOf(in.column()) == layout.partitionId();
      case Conditions.Compare compare -> layout.idOf(compare.column()) == layout.partitionId();
      case Conditions.Not not -> readsOnlyThePartitionColumn(not.condition());
      case Conditions.And and -> and.parts().stream().allMatch(this::readsOnlyThePartitionColumn);
      default -> false;
    };
  }
}
