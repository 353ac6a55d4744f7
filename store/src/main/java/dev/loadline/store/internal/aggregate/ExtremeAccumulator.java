package dev.loadline.store.internal.aggregate;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/** The first argument of the first row whose last argument is least, greatest or just not null. */
public final class ExtremeAccumulator implements MergeableAccumulator {
  public static final int LEAST = -1;
  public static final int FIRST = 0;
  public static final int GREATEST = 1;

  private final int direction;
  private final GroupCells best;

  /** The same as {@link #best} if there is one argument. */
  private final GroupCells results;

  /** How many of each group's rows are known to have its best value. */
  private int[] ties = {};

  public ExtremeAccumulator(int direction, List<ColumnType> arguments) {
    this.direction = direction;
    best = new GroupCells(arguments.getLast());
    results = arguments.size() == 1 ? best : new GroupCells(arguments.getFirst());
  }

  @Override
  public void grow(int groups) {
    best.grow(groups);
    results.grow(groups);
    if (groups > ties.length) {
      ties = Arrays.copyOf(ties, GroupCounts.capacity(ties.length, groups));
    }
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int rows) {
    Vector candidates = arguments[arguments.length - 1];
    for (int row = 0; row < rows; row++) {
      int group = groups[row];
      int order =
          candidates.isNull(row)
              ? -1
              : best.has(group) ? direction * best.compare(candidates, row, group) : 1;
      if (order > 0) {
        best.set(group, candidates, row);
        ties[group] = 1;
        if (results != best) {
          results.set(group, arguments[0], row);
        }
      } else if (order == 0 && ties[group] < Integer.MAX_VALUE) {
        ties[group]++;
      }
    }
  }

  @Override
  public void subtract(int[] groups, Vector[] arguments, int rows, IntConsumer inDoubt) {
    Vector leaving = arguments[arguments.length - 1];
    boolean tiesAreAlike = results == best && direction != FIRST;
    for (int row = 0; row < rows; row++) {
      int group = groups[row];
      if (!leaving.isNull(row)
          && (!best.has(group) || direction * best.compare(leaving, row, group) >= 0)
          && (!tiesAreAlike || --ties[group] <= 0)) {
        inDoubt.accept(group);
      }
    }
  }

  @Override
  public void clear(int group) {
    best.clear(group);
    results.clear(group);
  }

  @Override
  public void result(int group, Vector out) {
    results.write(group, out);
  }

  @Override
  public Vector[] state(int from, int to) {
    return results == best
        ? new Vector[] {best.vector(from, to)}
        : new Vector[] {results.vector(from, to), best.vector(from, to)};
  }

  @Override
  public void merge(int[] groups, Vector[] state, int rows) {
    add(groups, state, rows);
  }

  @Override
  public long heapBytes() {
    return 4L * ties.length + best.heapBytes() + (results == best ? 0 : results.heapBytes());
  }
}
