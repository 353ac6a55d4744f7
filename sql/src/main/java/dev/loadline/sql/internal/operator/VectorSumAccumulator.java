package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.aggregate.ObjectAccumulator;
import dev.loadline.store.internal.aggregate.RealSums;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** SUM of a double[]: an exact sum for each element, so that any row can be taken out again. */
final class VectorSumAccumulator extends ObjectAccumulator<VectorSumAccumulator.Sums> {

  static final class Sums {
    private final RealSums elements = new RealSums();

    /** How many vectors there are of each length. Only a result needs them to agree. */
    private final NavigableMap<Integer, Long> lengths = new TreeMap<>();

    private void count(int length, long vectors) {
      elements.grow(length);
      lengths.merge(length, vectors, (had, more) -> had + more == 0 ? null : had + more);
    }
  }

  @Override
  protected Sums newState() {
    return new Sums();
  }

  @Override
  protected void addRow(Sums sums, Vector[] arguments, int row) {
    add(sums, arguments[0], row, 1);
  }

  @Override
  public void subtract(int[] groups, Vector[] arguments, int rows, IntConsumer inDoubt) {
    IntStream.range(0, rows)
        .forEach(row -> change(groups[row], sums -> add(sums, arguments[0], row, -1)));
  }

  private static void add(Sums sums, Vector vectors, int row, int sign) {
    if (vectors.isNull(row)) {
      return;
    }
    long span = vectors.values()[row];
    int length = (int) Vector.length(span) / Double.BYTES;
    ByteBuffer bytes = ByteBuffer.wrap(vectors.bytes());
    sums.count(length, sign);
    for (int i = 0; i < length; i++) {
      sums.elements.add(i, bytes.getDouble(Vector.start(span) + i * Double.BYTES), sign);
    }
  }

  // [lengths:4] then [length:4][vectors:8] for each, and then the sums as EncodedVectors.
  @Override
  protected byte[] encode(Sums sums) {
    int longest = sums.lengths.isEmpty() ? 0 : sums.lengths.lastKey();
    byte[] elements = EncodedVectors.encode(sums.elements.state(0, longest), longest);
    ByteBuffer out = ByteBuffer.allocate(4 + 12 * sums.lengths.size() + elements.length);
    out.putInt(sums.lengths.size());
    sums.lengths.forEach((length, vectors) -> out.putInt(length).putLong(vectors));
    return out.put(elements).array();
  }

  @Override
  protected void addEncoded(Sums sums, ByteBuffer encoded) {
    for (int left = encoded.getInt(); left > 0; left--) {
      sums.count(encoded.getInt(), encoded.getLong());
    }
    int first = 0;
    for (Batch part : EncodedVectors.decode(encoded)) {
      int[] places = IntStream.range(first, first + part.size()).toArray();
      sums.elements.merge(places, List.of(part.columns(0, part.width())).iterator(), part.size());
      first += part.size();
    }
  }

  @Override
  protected void write(Sums sums, Vector out) {
    if (sums.lengths.size() > 1) {
      throw new StatementException(
          "SUM met vectors of %s and of %s elements. Those of a group must be of one length."
              .formatted(sums.lengths.firstKey(), sums.lengths.lastKey()));
    }
    if (sums.lengths.isEmpty()) {
      out.addNull();
    } else {
      double[] result = new double[sums.lengths.firstKey()];
      Arrays.setAll(result, sums.elements::rounded);
      out.array(result, 0, result.length);
    }
  }

  @Override
  protected long heapBytesOf(Sums sums) {
    return 160 + sums.elements.heapBytes();
  }
}
