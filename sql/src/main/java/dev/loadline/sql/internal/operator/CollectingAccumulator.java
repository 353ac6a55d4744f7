package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.sql.internal.scalar.Ordering;
import dev.loadline.sql.internal.scalar.Percentiles;
import dev.loadline.sql.internal.scalar.SqlArrays;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.aggregate.ObjectAccumulator;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate that needs all of a group's values. Its arguments are the value, a percentile's
 * fraction, and perhaps whether the order is descending.
 */
final class CollectingAccumulator extends ObjectAccumulator<CollectingAccumulator.Collected> {

  /** The aggregates, by their names in SQL. */
  enum Result {
    ARRAY_AGG,
    MEDIAN,
    PERCENTILE_CONT,
    PERCENTILE_DISC,
    MODE
  }

  static final class Collected {
    private final Vector values;
    private double leastFraction = Double.POSITIVE_INFINITY;
    private double greatestFraction = Double.NEGATIVE_INFINITY;
    private boolean descending;

    private Collected(ColumnType type) {
      values = new Vector(type, 2);
    }

    private void note(double least, double greatest, boolean isDescending) {
      leastFraction = Math.min(leastFraction, least);
      greatestFraction = Math.max(greatestFraction, greatest);
      descending |= isDescending;
    }

    private double fraction() {
      if (leastFraction < greatestFraction) {
        throw new StatementException(
            "A percentile's fraction must be the same for all of a group.");
      }
      return leastFraction;
    }
  }

  private final Result result;
  private final List<Encoding> encodings;
  private final RelDataType type;
  private final boolean hasFraction;

  CollectingAccumulator(Result result, List<Encoding> arguments, RelDataType type) {
    this.result = result;
    this.type = type;
    encodings = arguments;
    hasFraction = result == Result.PERCENTILE_CONT || result == Result.PERCENTILE_DISC;
  }

  @Override
  protected Collected newState() {
    return new Collected(encodings.getFirst().type());
  }

  @Override
  protected void addRow(Collected group, Vector[] arguments, int row) {
    if ((result != Result.ARRAY_AGG && arguments[0].isNull(row))
        || (hasFraction && arguments[1].isNull(row))) {
      return;
    }
    group.values.addFrom(arguments[0], row);
    double fraction = hasFraction ? encodings.get(1).real(arguments[1], row) : 0.5;
    int direction = hasFraction ? 2 : 1;
    group.note(
        fraction,
        fraction,
        arguments.length > direction && arguments[direction].values()[row] != 0);
  }

  @Override
  protected byte[] encode(Collected group) {
    byte[] values = EncodedVectors.encode(List.of(group.values), group.values.size());
    return ByteBuffer.allocate(2 * Double.BYTES + 1 + values.length)
        .putDouble(group.leastFraction)
        .putDouble(group.greatestFraction)
        .put((byte) (group.descending ? 1 : 0))
        .put(values)
        .array();
  }

  @Override
  protected void addEncoded(Collected group, ByteBuffer encoded) {
    group.note(encoded.getDouble(), encoded.getDouble(), encoded.get() != 0);
    for (Batch part : EncodedVectors.decode(encoded)) {
      Vector values = part.column(0);
      for (int row = 0; row < part.size(); row++) {
        group.values.addFrom(values, row);
      }
    }
  }

  @Override
  protected void write(Collected group, Vector out) {
    int count = group.values.size();
    if (count == 0) {
      out.addNull();
      return;
    }
    Object value =
        switch (result) {
          case ARRAY_AGG -> SqlArrays.of(Arrays.asList(all(group)), type);
          case MEDIAN, PERCENTILE_CONT ->
              Percentiles.continuous(sortedReals(group), group.fraction(), group.descending);
          case PERCENTILE_DISC ->
              sorted(group)[Percentiles.position(count, group.fraction(), group.descending)];
          case MODE -> commonest(sorted(group), group.descending);
        };
    Encoding.of(type).add(out, Ordering.representative(value));
  }

  /** The result takes a copy, or an object, for each value. */
  @Override
  protected long heapBytesOf(Collected group) {
    boolean boxes = result != Result.MEDIAN && result != Result.PERCENTILE_CONT;
    return 64 + 2 * group.values.heapBytes() + (boxes ? 40L * group.values.size() : 0);
  }

  private @Nullable Object[] all(Collected group) {
    return IntStream.range(0, group.values.size())
        .mapToObj(row -> encodings.getFirst().get(group.values, row))
        .toArray();
  }

  private @Nullable Object[] sorted(Collected group) {
    @Nullable Object[] values = all(group);
    Arrays.sort(values, Ordering::compare);
    return values;
  }

  private double[] sortedReals(Collected group) {
    double[] reals = new double[group.values.size()];
    Arrays.setAll(reals, row -> encodings.getFirst().real(group.values, row));
    Arrays.sort(reals);
    return reals;
  }

  /** Of equally common values, the first in the order that was asked for. */
  private static @Nullable Object commonest(@Nullable Object[] sorted, boolean descending) {
    Object best = null;
    int most = 0;
    int run = 0;
    for (int i = 0; i < sorted.length; i++) {
      run = i > 0 && Ordering.compare(sorted[i], sorted[i - 1]) == 0 ? run + 1 : 1;
      if (run > most || (descending && run == most)) {
        most = run;
        best = sorted[i];
      }
    }
    return best;
  }
}
