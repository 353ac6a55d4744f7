package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.Casts;
import dev.loadline.sql.internal.scalar.Literals;
import dev.loadline.store.internal.aggregate.GroupTable;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Drops rows on their way to a window whose reader wants only each partition's first ranks. A row
 * goes if so many before it in its part and partition are better by their first key's first word.
 *
 * @param ranks how many are wanted
 */
record RankLimit(Operator input, List<SortKey> partition, SortKey order, int ranks)
    implements Operator {

  private static final int MOST_RANKS = 256;
  private static final int MOST_WORDS = 1 << 16;
  private static final long MOST_KEY_BYTES = 4 << 20;

  /**
   * The greatest rank that a filter on the projection lets pass, or else 0. It is 0 unless nothing
   * else in the projection would notice that later rows are gone.
   */
  static int of(Project project, RexNode condition) {
    List<RexNode> computed =
        project.getProjects().stream().filter(column -> !(column instanceof RexInputRef)).toList();
    for (RexNode conjunct : RelOptUtil.conjunctions(condition)) {
      RexNode test =
          conjunct instanceof RexInputRef column
              ? project.getProjects().get(column.getIndex())
              : conjunct;
      if (computed.size() == 1
          && test instanceof RexCall call
          && call.isA(Set.of(SqlKind.EQUALS, SqlKind.LESS_THAN, SqlKind.LESS_THAN_OR_EQUAL))
          && isRank(
              Casts.unwidened(call.getOperands().get(0)), test.equals(conjunct) ? project : null)
          && Casts.unwidened(call.getOperands().get(1)) instanceof RexLiteral literal
          && Literals.value(literal) instanceof Number most
          && most.doubleValue() <= MOST_RANKS) {
        return Math.max(0, most.intValue());
      }
    }
    return 0;
  }

  private static boolean isRank(RexNode node, @Nullable Project below) {
    RexNode own =
        below != null && node instanceof RexInputRef column
            ? below.getProjects().get(column.getIndex())
            : node;
    return own instanceof RexOver over
        && over.isA(Set.of(SqlKind.ROW_NUMBER, SqlKind.RANK))
        && !over.getWindow().orderKeys.isEmpty();
  }

  @Override
  public List<Batches> open(Execution run) {
    return open(run, List.of());
  }

  @Override
  public List<Batches> open(Execution run, List<ScanHint> hints) {
    return input.open(run, hints).stream()
        .map(part -> Releasing.after(List.of(part.map(new Best())), () -> {}).getFirst())
        .toList();
  }

  private final class Best implements UnaryOperator<Batch> {

    private final int[] keyColumns = partition.stream().mapToInt(SortKey::column).toArray();
    private @Nullable GroupTable groups;

    /** For each group, its best words so far in order, as signed numbers. */
    private long[] words = {};

    @Override
    public Batch apply(Batch batch) {
      Vector[] keys = KeyHashes.columns(batch, keyColumns);
      if (groups == null) {
        groups = new GroupTable(Stream.of(keys).map(Vector::type).toList());
      }
      if (words.length > MOST_WORDS || groups.heapBytes() > MOST_KEY_BYTES) {
        return batch;
      }
      int[] ids = groups.add(keys, batch.size());
      int known = words.length;
      if (groups.size() * ranks > known) {
        words = Arrays.copyOf(words, groups.size() * ranks);
        Arrays.fill(words, known, words.length, Long.MAX_VALUE);
      }
      Vector cells = batch.column(order.column());
      int[] rows = new int[batch.size()];
      int count = 0;
      for (int row = 0; row < rows.length; row++) {
        long word = order.firstWord(cells, row);
        int at = (ids[row] + 1) * ranks - 1;
        if (word <= words[at]) {
          rows[count++] = row;
          for (; at > ids[row] * ranks && words[at - 1] > word; at--) {
            words[at] = words[at - 1];
          }
          words[at] = word;
        }
      }
      return count == rows.length ? batch : batch.select(rows, count);
    }
  }
}
