package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.sql.internal.scalar.Evaluation;
import dev.loadline.sql.internal.scalar.RowSelection;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.value.BinarySearch;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.JoinRelType;
import org.jspecify.annotations.Nullable;

/**
 * Takes left rows past a {@link JoinTable}, and gives joined batches: in the left rows' order, and
 * for each of those in the table's. Where the condition fails, the rows before come first.
 */
final class JoinProbe implements Batches {

  private static final int NONE = JoinTable.NONE;

  private final JoinPlan plan;
  private final JoinTable table;
  private final Batches input;
  private final Matches matches;
  private final Evaluation evaluation;
  private final int[] places;

  private Batch left = new Batch(0, 0, id -> Vector.constant(ColumnType.INT, null, 0), null);
  private Vector[] keys = {};
  private BitSet matched = new BitSet();

  /** For each left row, the next table row to try. */
  private int[] candidates = {};

  /** The first left row that has not been dealt with. */
  private int row;

  private int mostPairs;
  private @Nullable RuntimeException failure;

  /**
   * Where matches are noted. A join that has spilled may take the same left rows past several
   * tables.
   *
   * @param ofLeft gives those of each left batch in turn
   * @param ofRight by table row, or empty if nobody asks. Threads that race write the same
   * @param isLastTable whether a left row without a match so far will get none
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Matches(Supplier<BitSet> ofLeft, boolean[] ofRight, boolean isLastTable) {}

  JoinProbe(JoinPlan plan, JoinTable table, Batches input, Matches matches, Execution run) {
    this.plan = plan;
    this.table = table;
    this.input = input;
    this.matches = matches;
    evaluation = run.newEvaluation();
    places = plan.residual() == null ? new int[0] : plan.places(true);
  }

  /** The table's rows that nothing has matched, once all left rows have been past it. */
  static Batches unmatchedRight(JoinPlan plan, JoinTable table, boolean[] matched) {
    List<ColumnType> types = plan.left().types();
    Iterator<Integer> starts =
        IntStream.iterate(0, from -> from < matched.length, from -> from + Batch.MOST_ROWS)
            .iterator();
    Batches all =
        () -> {
          if (!starts.hasNext()) {
            return null;
          }
          int from = starts.next();
          return table
              .rows()
              .slice(from, Math.min(matched.length, from + Batch.MOST_ROWS))
              .filter(row -> !matched[from + row]);
        };
    return all.map(rows -> beside(nulls(types, rows.size()), rows));
  }

  @Override
  public @Nullable Batch next() {
    while (failure == null) {
      if (row == left.size() && !nextLeft()) {
        return null;
      }
      evaluation.checkGuard();
      JoinPlan.Nearest nearest = plan.nearest();
      Batch joined =
          nearest != null ? nearest(nearest) : plan.type().projectsRight() ? pairs() : existing();
      if (joined.size() > 0) {
        return joined;
      }
    }
    throw failure;
  }

  private boolean nextLeft() {
    Batch batch = input.next();
    if (batch != null) {
      left = batch;
      row = 0;
      keys = KeyHashes.columns(left, plan.left().keys());
      candidates = table.firstRows(keys, left.size());
      matched = matches.ofLeft.get();
      mostPairs = table.hasChains() ? Math.min(2 * left.size(), Batch.MOST_ROWS) : left.size();
    }
    return batch != null;
  }

  private Batch pairs() {
    int[] leftRows = new int[mostPairs];
    int[] rightRows = new int[mostPairs];
    mostPairs = Math.min(4 * mostPairs, Batch.MOST_ROWS);
    int from = row;
    int count = table.keepEqual(keys, leftRows, rightRows, nextCandidates(leftRows, rightRows));
    count = keepTrue(leftRows, rightRows, count);
    for (int i = 0; matches.ofRight.length > 0 && i < count; i++) {
      matches.ofRight[rightRows[i]] = true;
    }
    return plan.keepsLeft()
        ? withUnmatched(leftRows, rightRows, count, from)
        : joined(leftRows, rightRows, count);
  }

  /** Fills the arrays as far as they go, but leaves room for the rows that have no candidate. */
  private int nextCandidates(int[] leftRows, int[] rightRows) {
    int count = 0;
    if (!table.hasChains()) {
      for (int at = 0; at < candidates.length; at++) {
        leftRows[count] = at;
        rightRows[count] = candidates[at];
        count += ~candidates[at] >>> (Integer.SIZE - 1);
      }
      row = candidates.length;
      return count;
    }
    int reserved = plan.keepsLeft() ? 1 : 0;
    int room = leftRows.length;
    int at = row;
    for (; at < candidates.length && count < room; at++) {
      int candidate = candidates[at];
      room -= candidate == NONE ? reserved : 0;
      for (; candidate != NONE && count < room; candidate = table.nextRow(candidate)) {
        leftRows[count] = at;
        rightRows[count++] = candidate;
      }
      if (candidate != NONE) {
        candidates[at] = candidate;
        break;
      }
    }
    row = at;
    return count;
  }

  private int keepTrue(int[] leftRows, int[] rightRows, int count) {
    BatchScalar residual = plan.residual();
    if (residual == null || count == 0) {
      return count;
    }
    Batch pairs = joined(leftRows, rightRows, count).pick(places);
    BatchScalar.Results results = residual.evaluate(pairs, RowSelection.all(count), evaluation);
    RowSelection kept =
        RowSelection.whereTrue(results.values(), soundPairs(results, leftRows, count));
    int found = 0;
    for (int i = 0; i < kept.count(); i++) {
      int pair = kept.rows()[i];
      if (results.failures().isEmpty() || !results.failures().containsKey(pair)) {
        leftRows[found] = leftRows[pair];
        rightRows[found++] = rightRows[pair];
      }
    }
    return found;
  }

  /** How many come before a failure. For EXISTS, one that follows a row's match is none. */
  private int soundPairs(BatchScalar.Results results, int[] leftRows, int count) {
    int satisfied = NONE;
    for (int pair = 0; pair < count && !results.failures().isEmpty(); pair++) {
      RuntimeException own = results.failures().get(pair);
      if (own == null) {
        boolean holds = !results.values().isNull(pair) && results.values().values()[pair] != 0;
        satisfied = holds && !plan.type().projectsRight() ? leftRows[pair] : satisfied;
      } else if (leftRows[pair] != satisfied) {
        failure =
            new BatchScalar.Results(results.values(), results.failures().tailMap(pair, true))
                .firstFailure();
        row = leftRows[pair];
        return pair;
      }
    }
    return count;
  }

  /** Puts in the rows from {@code from} up to {@link #row} that have found no match. */
  private Batch withUnmatched(int[] leftRows, int[] rightRows, int count, int from) {
    int[] allLeft = new int[leftRows.length];
    int[] allRight = new int[leftRows.length];
    boolean[] missing = new boolean[leftRows.length];
    int size = 0;
    for (int at = from, pair = 0; at < row || pair < count; at++) {
      for (; pair < count && leftRows[pair] == at; pair++) {
        matched.set(at);
        allLeft[size] = at;
        allRight[size++] = rightRows[pair];
      }
      if (at < row && matches.isLastTable && !matched.get(at)) {
        allLeft[size] = at;
        missing[size++] = true;
      }
    }
    if (size == count) {
      return joined(allLeft, allRight, size);
    }
    Batch right =
        table.rows().size() == 0
            ? nulls(plan.right().types(), size)
            : nulled(table.rows().select(allRight, size), missing);
    return beside(leftAt(allLeft, size), right);
  }

  /** Tries a few candidates of every row at a time, since a row's first match is enough. */
  private Batch existing() {
    row = left.size();
    int[] open = new int[left.size()];
    int count = stillOpen(RowSelection.all(row).rows(), row, open);
    for (int tries = 1; count > 0; tries = Math.min(2 * tries, Batch.MOST_ROWS)) {
      evaluation.checkGuard();
      int each = Math.clamp(Batch.MOST_ROWS / count, 1, tries);
      int[] leftRows = new int[count * each];
      int[] rightRows = new int[count * each];
      int pairs = 0;
      for (int i = 0; i < count; i++) {
        int at = open[i];
        for (int tried = 0; tried < each && candidates[at] != NONE; tried++) {
          leftRows[pairs] = at;
          rightRows[pairs++] = candidates[at];
          candidates[at] = table.nextRow(candidates[at]);
        }
      }
      pairs = keepTrue(leftRows, rightRows, table.keepEqual(keys, leftRows, rightRows, pairs));
      for (int pair = 0; pair < pairs; pair++) {
        matched.set(leftRows[pair]);
      }
      count = stillOpen(open, count, open);
    }
    boolean wanted = plan.type() == JoinRelType.SEMI;
    int end = matches.isLastTable ? row : 0;
    return left.filter(at -> at < end && matched.get(at) == wanted);
  }

  private int stillOpen(int[] rows, int count, int[] open) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int at = rows[i];
      open[kept] = at;
      kept += candidates[at] != NONE && at < row && !matched.get(at) ? 1 : 0;
    }
    return kept;
  }

  /** A key's rows lie together in the table, with the best first. */
  private Batch nearest(JoinPlan.Nearest nearest) {
    Vector times = left.column(nearest.leftColumn());
    Vector rightTimes = table.rows().column(nearest.order().column());
    int least = nearest.strict() ? 1 : 0;
    int[] leftRows = new int[left.size()];
    int[] rightRows = new int[left.size()];
    int count = 0;
    for (row = 0; row < left.size(); row++) {
      int first = times.isNull(row) || matched.get(row) ? NONE : candidates[row];
      while (first != NONE && !hasKey(first)) {
        first = table.nextRow(first);
      }
      if (first == NONE) {
        continue;
      }
      int start = first;
      int passed =
          BinarySearch.firstOf(
              table.endOfKey(start) - start,
              i -> nearest.order().compare(rightTimes, start + i, times, row) >= least);
      if (start + passed < table.endOfKey(start)) {
        leftRows[count] = row;
        rightRows[count++] = start + passed;
      }
    }
    for (int pair = 0; pair < count; pair++) {
      matched.set(leftRows[pair]);
    }
    return plan.keepsLeft()
        ? withUnmatched(leftRows, rightRows, count, 0)
        : joined(leftRows, rightRows, count);
  }

  private boolean hasKey(int tableRow) {
    return KeyHashes.equal(keys, row, table.keys(), tableRow);
  }

  private Batch joined(int[] leftRows, int[] rightRows, int count) {
    return beside(leftAt(leftRows, count), table.rows().select(rightRows, count));
  }

  private Batch leftAt(int[] rows, int count) {
    boolean isEachOnce =
        count == left.size()
            && Arrays.equals(rows, 0, count, RowSelection.all(count).rows(), 0, count);
    return isEachOnce ? left : left.select(rows, count);
  }

  static Batch beside(Batch left, Batch right) {
    int width = left.width();
    return new Batch(
        left.size(),
        width + right.width(),
        id -> id < width ? left.column(id) : right.column(id - width),
        null);
  }

  static Batch nulls(List<ColumnType> types, int size) {
    return new Batch(size, types.size(), id -> Vector.constant(types.get(id), null, size), null);
  }

  /** The batch's vectors are nobody else's. */
  private static Batch nulled(Batch rows, boolean[] missing) {
    IntFunction<Vector> columns =
        id -> {
          Vector cells = rows.column(id);
          boolean[] nulls = new boolean[rows.size()];
          for (int at = 0; at < nulls.length; at++) {
            nulls[at] = missing[at] || cells.isNull(at);
            cells.values()[at] &= missing[at] ? 0 : -1;
          }
          for (int at = 0; cells.form().hasExtra() && at < nulls.length; at++) {
            cells.extras()[at] &= missing[at] ? 0 : -1;
          }
          return new Vector(cells.type(), cells.values(), cells.extras(), cells.bytes(), nulls);
        };
    return new Batch(rows.size(), rows.width(), columns, null);
  }
}
