package dev.loadline.sql.internal.operator;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.SortOrder;
import dev.loadline.store.internal.batch.Vector;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts for a small LIMIT. A row is dropped unless it beats the last of the best so far, and a
 * block is left unread if its least and greatest values show that none can.
 *
 * <p>Parts are read in waves that double, each against the best of the waves before it. So what is
 * read does not depend on the threads.
 */
final class TopRows {

  static final int MOST_ROWS = 1 << 16;

  private static final int MOST_PARTS_IN_A_WAVE = 32;

  private final List<SortKey> keys;
  private final int[] columns;
  private final long limit;
  private final Execution run;

  /** The keys go by their places among the columns. */
  TopRows(List<SortKey> keys, int[] columns, long limit, Execution run) {
    // One more column has the number of the row's part, which settles ties.
    this.keys = Stream.concat(keys.stream(), Stream.of(SortKey.ascending(columns.length))).toList();
    this.columns = columns;
    this.limit = limit;
    this.run = run;
  }

  /** At least the first rows within the limit, with the columns in their given order. */
  List<Batches> of(List<Batches> parts) {
    if (parts.size() == 1) {
      return bestOf(parts.getFirst(), 0, null);
    }
    List<Integer> rising = IntStream.range(0, parts.size()).boxed().toList();
    // A table's greatest keys and latest times are in its last parts.
    List<Integer> turns = keys.getFirst().descending() ? rising.reversed() : rising;
    Sorter best = new Sorter(keys, limit, run);
    for (int from = 0, to; from < turns.size(); from = to) {
      to = Math.min(turns.size(), from + Math.clamp(from, 1, MOST_PARTS_IN_A_WAVE));
      Batch last = best.last();
      for (List<Batches> found :
          run.map(turns.subList(from, to), part -> bestOf(parts.get(part), part, last))) {
        Batches.concat(found).forEach(batch -> best.add(batch.materialized()));
      }
      best.dropExcess();
    }
    return best.finish();
  }

  private List<Batches> bestOf(Batches part, int number, @Nullable Batch lastSoFar) {
    Sorter best = new Sorter(keys, limit, run);
    for (Batch batch = part.next(); batch != null; batch = part.next()) {
      Batch last = best.last() == null ? lastSoFar : best.last();
      Batch rows = batch.pick(columns);
      if (last == null || mayBeat(rows.statistics(), last)) {
        Batch numbered = rows.with(Vector.constant(ColumnType.LONG, number, rows.size()));
        Batch better = last == null ? numbered : before(numbered, last);
        if (better.size() > 0) {
          best.add(better.detached());
        }
      }
    }
    return best.finish();
  }

  private boolean mayBeat(Batch.Statistics statistics, Batch last) {
    SortKey key = keys.getFirst();
    Vector bound = last.column(key.column());
    if (bound.isNull(0)) {
      return !key.nullsFirst() || statistics.mayHoldNull(key.column());
    }
    long word = SortOrder.word(bound, 0, 0);
    return (key.nullsFirst() && statistics.mayHoldNull(key.column()))
        || statistics.mayHold(
            key.column(), key.descending() ? word : 0, key.descending() ? -1 : word);
  }

  private Batch before(Batch rows, Batch last) {
    SortKey key = keys.getFirst();
    Vector cells = rows.column(key.column());
    long word = key.firstWord(last.column(key.column()), 0);
    int[] kept = new int[rows.size()];
    int count = 0;
    for (int row = 0; row < kept.length; row++) {
      if (key.firstWord(cells, row) <= word && SortKey.compare(keys, rows, row, last, 0) < 0) {
        kept[count++] = row;
      }
    }
    return rows.select(kept, count);
  }
}
