package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.sql.internal.scalar.Casts;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batches;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * One side of a join, with only the columns that the join reads, and its keys among them.
 *
 * @param places for each column of the side's step, its place here or else -1
 * @param keys the places of the expressions that it was compiled with
 */
@SuppressWarnings("ArrayRecordComponent")
record JoinInput(Operator rows, List<ColumnType> types, int[] places, int[] keys) {

  /** What a side gives to a comparison, and the type in which both sides meet. */
  record Operand(RexNode expression, RelDataType type) {}

  /**
   * @param open compiles the step for the columns that it is given
   */
  static JoinInput of(
      RelNode step,
      Function<ImmutableBitSet, Operator> open,
      ImmutableBitSet needed,
      List<Operand> keys,
      OperatorCompiler nodes) {
    RexBuilder rex = step.getCluster().getRexBuilder();
    List<RexNode> columns = new ArrayList<>();
    needed.forEachInt(column -> columns.add(RexInputRef.of(column, step.getRowType())));
    int[] keyPlaces = new int[keys.size()];
    for (int i = 0; i < keyPlaces.length; i++) {
      RexNode key = comparable(keys.get(i), rex);
      if (!columns.contains(key)) {
        columns.add(key);
      }
      keyPlaces[i] = columns.indexOf(key);
    }
    List<BatchScalar> scalars = columns.stream().map(nodes::batchScalar).toList();
    int[] places = new int[step.getRowType().getFieldCount()];
    Arrays.setAll(places, needed::indexOf);
    return new JoinInput(
        ProjectOperator.of(open.apply(RelOptUtil.InputFinder.bits(columns, null)), scalars),
        scalars.stream().map(BatchScalar::type).toList(),
        places,
        keyPlaces);
  }

  /** A bare column where a cast would leave its cells as they are, so that hints reach the scan. */
  static RexNode comparable(Operand operand, RexBuilder rex) {
    Encoding wanted = Encoding.of(operand.type);
    for (RexNode node : List.of(Casts.unwidened(operand.expression), operand.expression)) {
      Encoding own = Encoding.of(node.getType());
      if (own.equals(wanted)
          || (own.type().equals(ColumnType.INT) && wanted.type().equals(ColumnType.LONG))) {
        return node;
      }
    }
    return rex.makeAbstractCast(
        rex.getTypeFactory().createTypeWithNullability(operand.type, true),
        operand.expression,
        false);
  }

  int width() {
    return types.size();
  }

  /** Its rows as one cursor of batches that are fit to be held. */
  Batches read(List<ScanHint> hints, Execution run) {
    return HeldRows.read(rows.open(run, hints), IntStream.range(0, width()).toArray(), run);
  }

  /** The same, for batches that end with each row's number. */
  JoinInput numbered() {
    return new JoinInput(
        rows, Stream.concat(types.stream(), Stream.of(ColumnType.LONG)).toList(), places, keys);
  }
}
