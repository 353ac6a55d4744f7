package dev.loadline.store.internal.query;

import dev.loadline.store.Condition;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.SortOrder;
import dev.loadline.store.internal.batch.SpanMemo;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import dev.loadline.store.internal.block.RowCodec;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.type.Conditions;
import dev.loadline.store.internal.value.BinarySearch;
import dev.loadline.store.internal.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;

/** A condition that is tested a column at a time. Any thread may use it. */
interface ColumnTest {

  /** Moves those of the first {@code count} rows that pass to the front, and counts them. */
  int narrow(Batch batch, int[] rows, int count);

  /** False only if no row with these statistics passes. */
  default boolean mayPass(Batch.Statistics statistics) {
    return true;
  }

  /** False only if every row with these statistics passes. */
  default boolean mayFail(Batch.Statistics statistics) {
    return true;
  }

  /** The rows that pass. A batch that its statistics rule out has no column decoded. */
  default Batch filter(Batch batch) {
    int[] rows = new int[mayPass(batch.statistics()) ? batch.size() : 0];
    for (int row = 0; row < rows.length; row++) {
      rows[row] = row;
    }
    int count = rows.length == 0 ? 0 : narrow(batch, rows, rows.length);
    return count == batch.size() ? batch : batch.select(rows, count);
  }

  /**
   * Throws an {@link IllegalArgumentException} for an unknown column or a value of another type.
   *
   * @param guard runs before each row that a caller's own test looks at
   */
  static ColumnTest of(Condition condition, TableLayout layout, Runnable guard) {
    return switch (condition) {
      case Conditions.In(String column, List<Object> values) -> {
        int id = layout.idOf(column);
        yield new OneOf(id, sorted(values, id, layout));
      }
      case Conditions.Compare(String column, Conditions.Comparison comparison, Object value) -> {
        int id = layout.idOf(column);
        yield new Bounded(id, comparison, sorted(List.of(value), id, layout));
      }
      case Conditions.IsNull(String column) -> {
        int id = layout.idOf(column);
        yield (batch, rows, count) ->
            batch.statistics().mayHoldNull(id) ? keep(rows, count, batch.column(id)::isNull) : 0;
      }
      case Conditions.And(List<Condition> parts) ->
          new Conjunction(parts.stream().map(part -> of(part, layout, guard)).toList());
      case Conditions.Not(Condition negated) -> new Negation(of(negated, layout, guard));
      case Conditions.Matching matching ->
          (batch, rows, count) ->
              keep(
                  rows,
                  count,
                  row -> {
                    guard.run();
                    // A copy, since the test may keep a row for longer than the batch can be read.
                    Entry copy =
                        RowCodec.toEntry(
                            batch, row, layout.keySize(), new ByteSink(16 * batch.width()));
                    return matching.test().test(layout.row(copy));
                  });
      default ->
          throw new IllegalArgumentException(
              "Make conditions with Condition's own methods; any test fits Condition.matching.");
    };
  }

  private static Vector sorted(List<Object> values, int id, TableLayout layout) {
    Vector vector = new Vector(layout.types().get(id), values.size());
    values.stream()
        .map(value -> layout.convert(id, value))
        .sorted(Values::compare)
        .forEachOrdered(vector::value);
    return vector;
  }

  private static int keep(int[] rows, int count, IntPredicate passes) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += passes.test(row) ? 1 : 0;
    }
    return kept;
  }

  /** Keeps the rows that are not null and whose whole number is between these, ends included. */
  private static int keepBetween(Vector cells, int[] rows, int count, long least, long greatest) {
    long[] values = cells.values();
    // Offsets from the least compare as unsigned numbers.
    long span = greatest - least + Long.MIN_VALUE;
    int present = withoutNulls(cells, rows, count);
    int kept = 0;
    for (int i = 0; i < present; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += 1 - SortOrder.isLess(span, values[row] - least + Long.MIN_VALUE);
    }
    return kept;
  }

  /** Keeps the rows that are not null and for whose span the test gives 1, and not 0. */
  private static int keepTexts(Vector cells, int[] rows, int count, LongUnaryOperator test) {
    long[] spans = cells.values();
    int present = withoutNulls(cells, rows, count);
    SpanMemo memo = new SpanMemo(cells, present, test);
    int kept = 0;
    for (int i = 0; i < present; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += (int) memo.of(spans[row]);
    }
    return kept;
  }

  private static int withoutNulls(Vector cells, int[] rows, int count) {
    return cells.nulls() == null ? count : keep(rows, count, row -> !cells.isNull(row));
  }

  private static int compareText(Vector cells, long span, Vector values, int place) {
    long other = values.values()[place];
    return Arrays.compareUnsigned(
        cells.bytes(),
        Vector.start(span),
        Vector.end(span),
        values.bytes(),
        Vector.start(other),
        Vector.end(other));
  }

  private static int compare(Vector cells, int row, Vector values, int place) {
    return cells.form() == VectorForm.ARRAY
        ? Values.compare(cells.get(row), values.get(place))
        : SortOrder.compare(cells, row, values, place);
  }

  /** The column has one of the values, which are in order. */
  record OneOf(int id, Vector values) implements ColumnTest {

    @Override
    public int narrow(Batch batch, int[] rows, int count) {
      Vector cells = batch.column(id);
      if (cells.form() == VectorForm.INTEGER && values.size() == 1) {
        return keepBetween(cells, rows, count, values.values()[0], values.values()[0]);
      }
      if (cells.form() == VectorForm.TEXT) {
        return keepTexts(
            cells,
            rows,
            count,
            span -> isListed(place -> compareText(cells, span, values, place)) ? 1 : 0);
      }
      return keep(
          rows,
          count,
          row -> !cells.isNull(row) && isListed(place -> compare(cells, row, values, place)));
    }

    private boolean isListed(IntUnaryOperator comparedWith) {
      for (int low = 0, high = values.size(); low < high; ) {
        int middle = (low + high) >>> 1;
        int order = comparedWith.applyAsInt(middle);
        if (order == 0) {
          return true;
        }
        low = order > 0 ? middle + 1 : low;
        high = order > 0 ? high : middle;
      }
      return false;
    }

    @Override
    public boolean mayPass(Batch.Statistics statistics) {
      int first = BinarySearch.firstOf(values.size(), i -> statistics.mayHold(id, 0, word(i)));
      return first < values.size() && statistics.mayHold(id, word(first), -1);
    }

    private long word(int place) {
      return SortOrder.word(values, place, 0);
    }
  }

  /** The column compares so with the one value. */
  record Bounded(int id, Conditions.Comparison comparison, Vector bound) implements ColumnTest {

    @Override
    public int narrow(Batch batch, int[] rows, int count) {
      Vector cells = batch.column(id);
      boolean[] holds = {comparison.holds(-1), comparison.holds(0), comparison.holds(1)};
      if (cells.form() == VectorForm.INTEGER) {
        long value = bound.values()[0];
        if (!holds[1] && value == (holds[0] ? Long.MIN_VALUE : Long.MAX_VALUE)) {
          return 0;
        }
        long step = holds[1] ? 0 : 1;
        return holds[0]
            ? keepBetween(cells, rows, count, Long.MIN_VALUE, value - step)
            : keepBetween(cells, rows, count, value + step, Long.MAX_VALUE);
      }
      if (cells.form() == VectorForm.TEXT) {
        return keepTexts(
            cells,
            rows,
            count,
            span -> holds[1 + Integer.signum(compareText(cells, span, bound, 0))] ? 1 : 0);
      }
      return keep(
          rows,
          count,
          row -> !cells.isNull(row) && holds[1 + Integer.signum(compare(cells, row, bound, 0))]);
    }

    /** Values with one first word may still differ, so the bound's own is always included. */
    @Override
    public boolean mayPass(Batch.Statistics statistics) {
      long word = SortOrder.word(bound, 0, 0);
      return comparison.holds(-1)
          ? statistics.mayHold(id, 0, word)
          : statistics.mayHold(id, word, -1);
    }
  }

  /** Each part sees only the rows that those before it leave. */
  record Conjunction(List<ColumnTest> parts) implements ColumnTest {
    private static final int FEW = 4;

    @Override
    public int narrow(Batch batch, int[] rows, int count) {
      int left = count;
      for (int i = 0; i < parts.size() && left > 0; i++) {
        if (FEW * left < batch.size()) {
          return new Conjunction(parts.subList(i, parts.size())).narrowFew(batch, rows, left);
        }
        left = parts.get(i).narrow(batch, rows, left);
      }
      return left;
    }

    /** On a batch of just those rows, for which no others are decoded. */
    private int narrowFew(Batch batch, int[] rows, int count) {
      int[] places = new int[count];
      Arrays.setAll(places, place -> place);
      int left = narrow(batch.select(rows, count), places, count);
      for (int i = 0; i < left; i++) {
        rows[i] = rows[places[i]];
      }
      return left;
    }

    @Override
    public boolean mayPass(Batch.Statistics statistics) {
      return parts.stream().allMatch(part -> part.mayPass(statistics));
    }

    @Override
    public boolean mayFail(Batch.Statistics statistics) {
      return parts.stream().anyMatch(part -> part.mayFail(statistics));
    }
  }

  /** The rows that the other test does not pass. */
  record Negation(ColumnTest negated) implements ColumnTest {

    @Override
    public int narrow(Batch batch, int[] rows, int count) {
      int[] passing = Arrays.copyOf(rows, count);
      int passed = negated.narrow(batch, passing, count);
      if (passed == 0) {
        return count;
      }
      byte[] passes = new byte[batch.size()];
      for (int i = 0; i < passed; i++) {
        passes[passing[i]] = 1;
      }
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int row = rows[i];
        rows[kept] = row;
        kept += 1 - passes[row];
      }
      return kept;
    }

    @Override
    public boolean mayPass(Batch.Statistics statistics) {
      return negated.mayFail(statistics);
    }

    @Override
    public boolean mayFail(Batch.Statistics statistics) {
      return negated.mayPass(statistics);
    }
  }
}
