package dev.loadline.store.internal.batch;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, as a {@link Vector} for each column. In a table's batch the columns go by their ids. A
 * row may be the deletion of its key, and then its other cells mean nothing.
 *
 * <p>A column is made when it is first asked for, so a scan decodes only those that it uses. Until
 * all have been, the batch is for one thread at a time.
 */
public final class Batch {

  public static final int MOST_ROWS = 1 << 14;

  /** What is known of a batch's values without decoding them. */
  public interface Statistics {

    /** False if no value's first {@link SortOrder#word} is between these, ends included. */
    boolean mayHold(int column, long least, long greatest);

    default boolean mayHoldNull(int column) {
      return true;
    }

    /** For a batch whose columns are these of this one's. Of a column at -1, nothing is known. */
    default Statistics through(IntUnaryOperator places) {
      Statistics all = this;
      return new Statistics() {
        @Override
        public boolean mayHold(int column, long least, long greatest) {
          int place = places.applyAsInt(column);
          return place < 0 || all.mayHold(place, least, greatest);
        }

        @Override
        public boolean mayHoldNull(int column) {
          int place = places.applyAsInt(column);
          return place < 0 || all.mayHoldNull(place);
        }
      };
    }
  }

  /** A source that can also make some of a column's rows without the others. */
  public interface Selective extends IntFunction<Vector>, Selector {
    static Selective of(IntFunction<Vector> whole, Selector some) {
      return new Selective() {
        @Override
        public Vector apply(int id) {
          return whole.apply(id);
        }

        @Override
        public Vector select(int id, int[] rows, int count) {
          return some.select(id, rows, count);
        }
      };
    }
  }

  /** Makes a column's rows at the first {@code count} of some places. */
  public interface Selector {
    Vector select(int id, int[] rows, int count);
  }

  /** For a greater share of a column's rows, it is quicker to make them all. */
  private static final int SPARSE = 3;

  private static final Statistics UNKNOWN = (column, least, greatest) -> true;

  private final int size;
  private final @Nullable Vector[] columns;
  private final IntFunction<Vector> source;
  private final boolean @Nullable [] deleted;
  private final Statistics statistics;

  /**
   * @param source makes a column, and is asked at most once for each
   * @param deleted null if no row is a deletion
   */
  public Batch(int size, int width, IntFunction<Vector> source, boolean @Nullable [] deleted) {
    this(size, width, source, deleted, UNKNOWN);
  }

  public Batch(
      int size,
      int width,
      IntFunction<Vector> source,
      boolean @Nullable [] deleted,
      Statistics statistics) {
    this.size = size;
    this.columns = new Vector[width];
    this.source = source;
    this.deleted = deleted;
    this.statistics = statistics;
  }

  /** The vectors are at least one, and of one size. */
  public static Batch of(Vector[] columns, boolean @Nullable [] deleted) {
    Batch batch = new Batch(columns[0].size(), columns.length, id -> columns[id], deleted);
    System.arraycopy(columns, 0, batch.columns, 0, columns.length);
    return batch;
  }

  public int size() {
    return size;
  }

  public int width() {
    return columns.length;
  }

  public Vector column(int id) {
    Vector column = columns[id];
    if (column == null) {
      column = source.apply(id);
      columns[id] = column;
    }
    return column;
  }

  /**
   * A column's rows at the first {@code count} of these places. A few are made without the others.
   */
  public Vector column(int id, int[] rows, int count) {
    return columns[id] == null && SPARSE * count < size && source instanceof Selective selective
        ? selective.select(id, rows, count)
        : column(id).select(rows, 0, count);
  }

  /** The columns from one id up to another. */
  public Vector[] columns(int from, int to) {
    Vector[] some = new Vector[to - from];
    Arrays.setAll(some, i -> column(from + i));
    return some;
  }

  /** A column that nobody will ask for again, so that the batch need not keep it. */
  public Vector columnOnce(int id) {
    Vector column = columns[id];
    return column == null ? source.apply(id) : column;
  }

  public boolean isDeleted(int row) {
    return deleted != null && deleted[row];
  }

  /** Null if no row can be a deletion. It may be longer than the batch. */
  public boolean @Nullable [] deleted() {
    return deleted;
  }

  public Statistics statistics() {
    return statistics;
  }

  /** The same rows with all columns made, which any thread may read. */
  public Batch materialized() {
    Vector[] all = new Vector[columns.length];
    Arrays.setAll(all, this::column);
    return all.length == 0 ? new Batch(size, 0, id -> all[id], deleted) : of(all, deleted);
  }

  /** Only these columns, in this order. */
  public Batch pick(int[] ids) {
    return new Batch(
        size,
        ids.length,
        Selective.of(id -> column(ids[id]), (id, rows, count) -> column(ids[id], rows, count)),
        deleted,
        statistics.through(id -> ids[id]));
  }

  /** With one more column, which comes last. */
  public Batch with(Vector last) {
    return new Batch(size, width() + 1, id -> id < width() ? column(id) : last, deleted);
  }

  /** Undoes {@link #pick}: its columns go to these places, and no other may be asked for. */
  public Batch spread(int width, int[] places) {
    Batch spread =
        new Batch(
            size,
            width,
            id -> {
              for (int i = 0; i < places.length; i++) {
                if (places[i] == id) {
                  return column(i);
                }
              }
              throw new IllegalStateException("Column " + id + " was left out.");
            },
            deleted);
    for (int i = 0; i < places.length; i++) {
      spread.columns[places[i]] = columns[i];
    }
    return spread;
  }

  /** The heap that its columns take. It makes all of them. */
  public long heapBytes() {
    long bytes = 64;
    for (int id = 0; id < width(); id++) {
      bytes += column(id).heapBytes();
    }
    return bytes;
  }

  /** As {@link #materialized}, and copied if they would keep much text of other rows in memory. */
  public Batch detached() {
    long held = 0;
    for (int id = 0; id < width(); id++) {
      held += column(id).bytes().length;
    }
    return (held > 4 * rowBytes() ? new BatchList(List.of(this)).gatherAll() : this).materialized();
  }

  /** The rows at the first {@code count} of these places, which the caller must not change. */
  public Batch select(int[] rows, int count) {
    boolean[] selected = deleted == null ? null : new boolean[count];
    for (int i = 0; selected != null && i < count; i++) {
      selected[i] = isDeleted(rows[i]);
    }
    Selector narrower =
        (id, some, fewer) -> {
          int[] places = new int[fewer];
          Arrays.setAll(places, i -> rows[some[i]]);
          return column(id, places, fewer);
        };
    return new Batch(
        count,
        width(),
        Selective.of(id -> column(id, rows, count), narrower),
        selected,
        statistics);
  }

  public Batch filter(IntPredicate wanted) {
    int[] rows = new int[size];
    int count = 0;
    for (int row = 0; row < size; row++) {
      rows[count] = row;
      count += wanted.test(row) ? 1 : 0;
    }
    return count == size ? this : select(rows, count);
  }

  public Batch withoutDeletions() {
    return deleted == null ? this : filter(row -> !isDeleted(row));
  }

  public Batch slice(int from, int to) {
    if (to - from == size) {
      return this;
    }
    boolean[] sliced = deleted == null ? null : Arrays.copyOfRange(deleted, from, to);
    return new Batch(to - from, width(), id -> column(id).slice(from, to), sliced, statistics);
  }

  /** About how many bytes its rows take once they are copied. It makes all columns. */
  public long rowBytes() {
    long bytes = (long) Long.BYTES * size * width();
    for (int id = 0; id < width(); id++) {
      bytes += column(id).spannedBytes();
    }
    return bytes;
  }
}
