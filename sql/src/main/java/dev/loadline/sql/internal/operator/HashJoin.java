package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Holds the right side's rows by their keys, and takes the left side's parts past them. Rows come
 * in the left side's order, and then the right rows that an outer join has left over.
 *
 * <p>The side that is expected to be smaller is read first, and its keys become hints for the
 * other.
 */
final class HashJoin implements Operator {

  /** Without an estimate of the other side, more keys than these are not worth a hint. */
  private static final long MOST_KEYS_UNADVISED = 1 << 16;

  private final JoinPlan plan;
  private final int[] places;

  /** The planner's estimates, or -1. */
  private final long leftRows;

  private final long rightRows;

  private HashJoin(JoinPlan plan, long leftRows, long rightRows) {
    this.plan = plan;
    this.leftRows = leftRows;
    this.rightRows = rightRows;
    places = plan.places(plan.type().projectsRight());
  }

  static Operator of(Join join, ImmutableBitSet needed, OperatorCompiler nodes) {
    List<Long> rows =
        join.getHints().stream()
            .filter(hint -> hint.hintName.equals("ROWS"))
            .map(hint -> hint.listOptions.stream().map(Long::valueOf).toList())
            .findFirst()
            .orElse(List.of(-1L, -1L));
    return new HashJoin(JoinPlan.of(join, needed, nodes), rows.get(0), rows.get(1));
  }

  static Operator of(JoinPlan plan) {
    return new HashJoin(plan, -1, -1);
  }

  /** Adds batches until they end, which gives true, or there is no more room. */
  static boolean fill(HeldRows held, Batches rows) {
    while (!held.isFull()) {
      Batch batch = rows.next();
      if (batch == null) {
        return true;
      }
      held.add(batch, batch.heapBytes() + (long) JoinTable.BYTES_PER_ROW * batch.size());
    }
    return false;
  }

  @Override
  public List<Batches> open(Execution run) {
    return open(run, List.of());
  }

  @Override
  public List<Batches> open(Execution run, List<ScanHint> hints) {
    List<ScanHint> forLeft = new ArrayList<>();
    List<ScanHint> forRight = new ArrayList<>();
    hints.forEach(hint -> passOn(hint, forLeft, forRight));
    boolean isLeftFirst =
        leftRows >= 0
            && leftRows < rightRows / 4
            && !plan.keepsRight()
            && plan.left().keys().length > 0;
    List<Batches> left = isLeftFirst ? readLeft(forLeft, forRight, run) : null;
    if (left != null && left.isEmpty()) {
      return left;
    }
    HeldRows held = new HeldRows(run);
    Batches right;
    boolean fits;
    try {
      right = plan.right().read(forRight, run);
      fits = fill(held, right);
    } catch (StatementException e) {
      // The right side may be a subquery, which must not fail where no row asks for it.
      if (plan.keepsRight() || left != null || plan.left().read(forLeft, run).next() != null) {
        throw e;
      }
      return held.closedAfter(List.of());
    }
    if (!fits) {
      int[] all = IntStream.range(0, plan.left().width()).toArray();

      return SpilledJoin.of(
          plan,
          () -> left == null ? plan.left().read(forLeft, run) : HeldRows.read(left, all, run),
          Batches.concat(List.of(held.drain(), right)),
          run);
    }
    if (held.rows() == 0 && !plan.keepsLeft()) {
      return held.closedAfter(List.of());
    }
    if (left == null && !plan.keepsLeft()) {
      forLeft.addAll(hints(held, plan.right(), plan.left(), leftRows));
    }
    JoinTable table = plan.table(held.batches(), run);
    held.replace(table.rows(), (long) JoinTable.BYTES_PER_ROW * held.rows());
    return held.closedAfter(
        probe(left == null ? plan.left().rows().open(run, forLeft) : left, table, run));
  }

  private List<Batches> probe(List<Batches> left, JoinTable table, Execution run) {
    boolean[] ofRight = new boolean[plan.keepsRight() ? table.rows().size() : 0];
    JoinProbe.Matches matches = new JoinProbe.Matches(BitSet::new, ofRight, true);
    List<Batches> parts =
        left.stream().<Batches>map(part -> new JoinProbe(plan, table, part, matches, run)).toList();
    if (plan.keepsRight()) {
      int[] all = IntStream.range(0, plan.left().width() + plan.right().width()).toArray();
      Batches unmatched = JoinProbe.unmatchedRight(plan, table, ofRight);
      parts = List.of(Batches.concat(List.of(run.inOrder(parts, all), unmatched)));
    }
    return parts.stream().map(part -> part.map(joined -> joined.pick(places))).toList();
  }

  /** The left side's parts. If all of its rows can be held, it adds hints for the right side. */
  private List<Batches> readLeft(List<ScanHint> forLeft, List<ScanHint> forRight, Execution run) {
    HeldRows held = new HeldRows(run);
    Batches rows = plan.left().read(forLeft, run);
    Batch batch;
    while ((batch = rows.next()) != null) {
      held.add(batch, 0);
      if (held.isFull() || held.rows() > rightRows) {
        break;
      }
    }
    if (batch == null && held.rows() > 0) {
      forRight.addAll(hints(held, plan.left(), plan.right(), rightRows));
    }
    List<Batches> parts = new ArrayList<>(held.closedAfter(held.asParts()));
    if (batch != null) {
      parts.add(rows);
    }
    return parts;
  }

  private List<ScanHint> hints(HeldRows held, JoinInput from, JoinInput to, long othersRows) {
    List<ScanHint> hints = new ArrayList<>();
    boolean isWorthIt = held.rows() <= Math.max(MOST_KEYS_UNADVISED, othersRows / 2);
    for (int key = 0; isWorthIt && key < from.keys().length; key++) {
      int column = from.keys()[key];
      if (!plan.nullsMatch().get(key)) {
        List<Vector> cells = held.batches().stream().map(batch -> batch.column(column)).toList();
        hints.add(new ScanHint(to.keys()[key], new KeyFilter(cells), false));
      }
    }
    return hints;
  }

  /** An input gets no hint where the lack of its rows would change what the other's rows become. */
  private void passOn(ScanHint hint, List<ScanHint> forLeft, List<ScanHint> forRight) {
    int width = plan.left().places().length;
    boolean isLeft = hint.column() < width;
    JoinInput own = isLeft ? plan.left() : plan.right();
    int place = own.places()[isLeft ? hint.column() : hint.column() - width];
    if (isLeft ? !plan.keepsRight() : !plan.keepsLeft() && plan.nearest() == null) {
      (isLeft ? forLeft : forRight).add(hint.at(place));
    }
    for (int key = 0; key < own.keys().length && !plan.keepsLeft() && !plan.keepsRight(); key++) {
      if (own.keys()[key] == place) {
        JoinInput other = isLeft ? plan.right() : plan.left();
        (isLeft ? forRight : forLeft).add(hint.at(other.keys()[key]));
      }
    }
  }
}
