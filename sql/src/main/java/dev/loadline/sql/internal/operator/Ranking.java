package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;

/**
 * ROW_NUMBER, RANK and the other functions of a row's place in its partition.
 *
 * @param tiles for NTILE, how many there are for each row of the current batch
 */
record Ranking(SqlKind kind, ColumnType type, Function<WindowCursor, long[]> tiles)
    implements WindowFunction {

  static final Ranking ROW_NUMBER =
      new Ranking(SqlKind.ROW_NUMBER, ColumnType.LONG, cursor -> new long[0]);

  static Ranking of(RexOver over, Operands arguments) {
    SqlKind kind = over.getAggOperator().getKind();
    ColumnType type = Encoding.of(over.getType()).type();
    if (kind != SqlKind.NTILE) {
      return new Ranking(kind, type, ROW_NUMBER.tiles);
    }
    BatchScalar tiles = arguments.scalar(over.getOperands().getFirst());
    return new Ranking(kind, type, cursor -> WindowFunction.counts(over, tiles, 1, cursor));
  }

  @Override
  public Supplier<Vector> start(WindowCursor cursor) {
    return new Supplier<>() {
      private long denseRank;

      @Override
      public Vector get() {
        long[] counts = tiles.apply(cursor);
        long[] values = new long[cursor.size()];
        for (int row = 0; row < values.length; row++) {
          int start = cursor.partitions().start(row);
          int size = cursor.partitions().end(row) - start;
          int index = cursor.position(row) - start;
          int before = cursor.peers().start(row) - start;
          denseRank = index == 0 ? 1 : denseRank + (before == index ? 1 : 0);
          values[row] =
              switch (kind) {
                case ROW_NUMBER -> index + 1;
                case RANK -> before + 1;
                case DENSE_RANK -> denseRank;
                case PERCENT_RANK -> Double.doubleToLongBits(before / Math.max(1.0, size - 1));
                case CUME_DIST ->
                    Double.doubleToLongBits((double) (cursor.peers().end(row) - start) / size);
                default -> tile(index, size, counts[row]);
              };
        }
        return new Vector(type, values, null, null, null);
      }
    };
  }

  /** The first tiles have one row more than the last. */
  private static long tile(int index, int rows, long tiles) {
    long size = rows / tiles;
    long inLarger = rows % tiles * (size + 1);
    return 1 + (index < inLarger ? index / (size + 1) : rows % tiles + (index - inLarger) / size);
  }
}
