package dev.loadline.sql.internal.incremental;

import dev.loadline.processor.internal.dataset.builtin.TriggerTables.Version;
import dev.loadline.sql.internal.operator.QueryMemory;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.aggregate.GroupTable;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Windows that are ordered by the partition column, here called the date, and that look only at
 * earlier rows: LAG, running totals and moving averages. A change affects no earlier date.
 *
 * @param column the date's, in the input
 * @param keys the columns of PARTITION BY
 * @param reach how many of a key's rows they look back, or {@link #ANY}
 */
@SuppressWarnings("ArrayRecordComponent")
record LookBack(DeltaStep input, int width, int column, ColumnType type, int[] keys, int reach) {
  private static final int ANY = Integer.MAX_VALUE;
  private static final int AHEAD = -1;

  /** So few keys are looked for, and more are only told apart. */
  private static final int FEW_KEYS = 4096;

  /** Dates that are worked out together, with those before and after them, nearest first. */
  record Stretch(List<Object> dates, List<Object> earlier, List<Object> later) {}

  static @Nullable LookBack of(
      List<RexOver> windows, ImmutableBitSet keys, DeltaStep input, int width) {
    RexInputRef date = null;
    int reach = 0;
    for (RexOver over : windows) {
      RexWindow window = over.getWindow();
      if (window.orderKeys.isEmpty()
          || window.orderKeys.getFirst().getDirection().isDescending()
          || !(window.orderKeys.getFirst().left instanceof RexInputRef first)
          || (date != null && date.getIndex() != first.getIndex())
          || reachOf(over) == AHEAD) {
        return null;
      }
      date = first;
      reach =
          Math.max(reach, window.partitionKeys.size() == keys.cardinality() ? reachOf(over) : ANY);
    }
    return date == null
            || keys.get(date.getIndex())
            || input.partitionedLike(date.getIndex()).isEmpty()
        ? null
        : new LookBack(
            input,
            width,
            date.getIndex(),
            Encoding.of(date.getType()).type(),
            keys.toArray(),
            reach);
  }

  private static int reachOf(RexOver over) {
    RexWindow window = over.getWindow();
    return switch (over.getKind()) {
      case LAG -> {
        int rows = over.getOperands().size() < 2 ? 1 : count(over.getOperands().get(1));
        yield rows != AHEAD && over.ignoreNulls() ? ANY : rows;
      }
      case ROW_NUMBER, RANK, DENSE_RANK -> ANY;
      case LEAD, NTILE, PERCENT_RANK, CUME_DIST -> AHEAD;
      default -> {
        RexWindowBound from = window.getLowerBound();
        if (window.getUpperBound().isFollowing() || from.isFollowing()) {
          yield AHEAD;
        }
        int rows = from.isCurrentRow() ? 0 : count(from.getOffset());
        yield window.isRows() && rows != AHEAD ? rows : ANY;
      }
    };
  }

  private static int count(@Nullable RexNode rows) {
    return rows instanceof RexLiteral literal
            && literal.getValue4() instanceof Number number
            && number.doubleValue() >= 0
        ? (int) Math.min(ANY, number.doubleValue())
        : AHEAD;
  }

  /** The changed dates, and the later ones with a row that looks back at a changed row. */
  KeySet datesAffected(TriggerFiring firing, Delta delta) {
    KeySet changed = delta.keys(new int[] {column}, firing);
    if (!changed.has(column)) {
      return changed.isEmpty() ? changed : dates(allDates(firing));
    }
    Set<Object> affected = new HashSet<>();
    for (Stretch stretch : stretches(firing, changed)) {
      affected.addAll(stretch.dates);
      Supplier<List<Batches>> seeds = () -> dates(stretch.dates).select(delta.both());
      if (!walk(firing, Version.AFTER, seeds, stretch.later, (date, rows) -> affected.add(date))) {
        List<Object> all = allDates(firing);
        affected.addAll(all.subList(all.indexOf(stretch.dates.getFirst()), all.size()));
      }
    }
    return dates(affected);
  }

  /** Neighbouring dates go together, and all do if the windows have no bound. */
  List<Stretch> stretches(TriggerFiring firing, KeySet wanted) {
    List<Object> all = allDates(firing);
    Set<Object> dates = Set.copyOf(wanted.values(column, type));
    int[] places = IntStream.range(0, all.size()).filter(i -> dates.contains(all.get(i))).toArray();
    List<Stretch> stretches = new ArrayList<>();
    for (int from = 0, to = 1; from < places.length; to++) {
      if (to == places.length || (reach != ANY && places[to] > places[to - 1] + 1)) {
        int end = places[to - 1] + 1;
        stretches.add(
            new Stretch(
                all.subList(places[from], end),
                all.subList(0, places[from]).reversed(),
                all.subList(end, all.size())));
        from = to;
      }
    }
    return stretches;
  }

  /** The stretch's rows with these keys, after the earlier rows that they can see. */
  List<Batches> inputFor(TriggerFiring firing, Version version, KeySet wanted, Stretch stretch) {
    Supplier<List<Batches>> own = () -> rows(firing, version, wanted, stretch.dates);
    SortedMap<Object, List<Batch>> seen = new TreeMap<>(Values::compare);
    int[] needed = input.needed();
    QueryMemory.Share memory = firing.sharedRun().newShare();
    AtomicBoolean fits = new AtomicBoolean(true);
    BiConsumer<Object, Batch> keep =
        (date, rows) -> {
          Batch kept = rows.pick(needed).detached();
          if (fits.get() && memory.tryHold(kept.heapBytes())) {
            seen.computeIfAbsent(date, first -> new ArrayList<>()).add(kept.spread(width, needed));
          } else {
            fits.set(false);
          }
        };
    if (walk(firing, version, own, stretch.earlier, keep) && fits.get()) {
      return Delta.both(
          List.of(Batches.of(seen.values().stream().flatMap(List::stream).toList())), own.get());
    }
    memory.close();
    return Delta.both(rows(firing, version, wanted, stretch.earlier), own.get());
  }

  /**
   * Goes from date to date until each key of the seeds has had as many rows as the windows reach,
   * and hands over those rows. False if that has no end, or the keys do not fit in memory.
   */
  private boolean walk(
      TriggerFiring firing,
      Version version,
      Supplier<List<Batches>> seeds,
      List<Object> dates,
      BiConsumer<Object, Batch> met) {
    if (reach == ANY || reach == 0 || dates.isEmpty()) {
      return reach != ANY;
    }
    try (QueryMemory.Share memory = firing.sharedRun().newShare()) {
      GroupTable table = null;
      Batches rows = firing.inOrder(seeds.get(), keys);
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        Vector[] cells = KeySet.cells(batch, keys);
        table = table == null ? KeySet.tableFor(cells, 0) : table;
        table.add(cells, batch.size());
        if (!memory.tryHold(table.heapBytes() + 12L * table.size() - memory.used())) {
          return false;
        }
      }
      if (table != null) {
        walk(firing, version, table, dates, met);
      }
      return true;
    }
  }

  private void walk(
      TriggerFiring firing,
      Version version,
      GroupTable table,
      List<Object> dates,
      BiConsumer<Object, Batch> met) {
    int[] counts = new int[table.size()];
    boolean[] done = new boolean[table.size()];
    int[] open = IntStream.range(0, table.size()).toArray();
    for (int i = 0; i < dates.size() && open.length > 0; i++) {
      Object date = dates.get(i);
      KeySet wanted = open.length > FEW_KEYS ? KeySet.ALL : KeySet.of(keys, table, open);
      firing.inScope(
          () ->
              firing
                  .inOrder(rows(firing, version, wanted, List.of(date)), input.needed())
                  .forEach(
                      batch -> {
                        int[] groups = table.find(KeySet.cells(batch, keys), batch.size());
                        Arrays.stream(groups)
                            .filter(group -> group >= 0)
                            .forEach(group -> counts[group]++);
                        Batch rows = batch.filter(row -> groups[row] >= 0 && !done[groups[row]]);
                        if (rows.size() > 0) {
                          met.accept(date, rows);
                        }
                      }));
      Arrays.stream(open).forEach(group -> done[group] = counts[group] >= reach);
      open = Arrays.stream(open).filter(group -> !done[group]).toArray();
    }
  }

  private List<Batches> rows(
      TriggerFiring firing, Version version, KeySet wanted, List<Object> dates) {
    return (long) wanted.size() * dates.size() > 16 * FEW_KEYS
        ? wanted.select(input.rows(firing, version, dates(dates)))
        : input.rows(firing, version, wanted.times(dates(dates)));
  }

  KeySet dates(Collection<Object> values) {
    return KeySet.of(column, type, values);
  }

  private List<Object> allDates(TriggerFiring firing) {
    return firing.partitions(input.partitionedLike(column));
  }
}
