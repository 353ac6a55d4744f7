package dev.loadline.sql.internal.incremental;

import dev.loadline.processor.internal.dataset.builtin.TriggerMemory;
import dev.loadline.processor.internal.dataset.builtin.TriggerTables.Version;
import dev.loadline.sql.internal.scalar.Casts;
import dev.loadline.store.internal.aggregate.GroupTable;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.SortOrder;
import dev.loadline.store.internal.batch.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * For a ranking of which only each key's first N rows are kept. It remembers a value that N of a
 * key's rows reach, so that a changed row which falls short of it needs no scan. Values are the
 * first {@linkplain SortOrder#word words} of the first column of ORDER BY, turned so that more is
 * better.
 */
final class RankCutOff {
  private static final int MOST_RANKS = 1000;
  private static final TriggerMemory.Page TOO_LARGE = () -> 0;

  private record Name(RankCutOff owner, @Nullable Object partition) {}

  /** By key. It is 0 for a key with too few rows. */
  @SuppressWarnings("ArrayRecordComponent")
  private record CutOffs(GroupTable keys, long[] words) implements TriggerMemory.Page {
    @Override
    public long heapBytes() {
      return keys.heapBytes() + 8L * words.length;
    }
  }

  private final DeltaStep input;
  private final int[] keys;
  private final int column;
  private final boolean descending;
  private final int ranks;

  /** The key that has partitions' values, or -1. */
  private final int pageColumn;

  private RankCutOff(DeltaStep input, int[] keys, int column, boolean descending, int ranks) {
    this.input = input;
    this.keys = keys;
    this.column = column;
    this.descending = descending;
    this.ranks = ranks;
    pageColumn =
        Arrays.stream(keys)
            .filter(key -> !input.partitionedLike(key).isEmpty())
            .findFirst()
            .orElse(-1);
  }

  /**
   * Null unless the filter drops the later ranks, and a key's rows have to be scanned for.
   *
   * @param filter what the rows must pass, in terms of the window and its input
   */
  static @Nullable RankCutOff of(
      RexOver over, ImmutableBitSet keys, RexNode filter, DeltaStep input) {
    RexWindow window = over.getWindow();
    int ranks =
        RelOptUtil.conjunctions(filter).stream()
            .mapToInt(conjunct -> ranksKept(conjunct, over))
            .min()
            .orElse(Integer.MAX_VALUE);
    boolean isLookedUp =
        input
            .uniqueKey()
            .filter(
                key ->
                    key.except(keys).asList().stream()
                        .noneMatch(column -> input.partitionedLike(column).isEmpty()))
            .isPresent();
    return over.isA(Set.of(SqlKind.ROW_NUMBER, SqlKind.RANK))
            && ranks <= MOST_RANKS
            && !isLookedUp
            && window.partitionKeys.size() == keys.cardinality()
            && !window.orderKeys.isEmpty()
            && window.orderKeys.getFirst().left instanceof RexInputRef first
        ? new RankCutOff(
            input,
            keys.toArray(),
            first.getIndex(),
            window.orderKeys.getFirst().getDirection().isDescending(),
            ranks)
        : null;
  }

  private static int ranksKept(RexNode conjunct, RexOver over) {
    return conjunct instanceof RexCall call
            && call.isA(Set.of(SqlKind.LESS_THAN, SqlKind.LESS_THAN_OR_EQUAL, SqlKind.EQUALS))
            && call.getOperands().getFirst().equals(over)
            && Casts.unwidened(call.getOperands().getLast()) instanceof RexLiteral literal
            && literal.getValue4() instanceof Number bound
        ? Math.max(1, (int) Math.ceil(bound.doubleValue()))
        : Integer.MAX_VALUE;
  }

  void forget(TriggerMemory memory) {
    memory.dropAll(name -> name instanceof Name own && own.owner.equals(this));
  }

  /** The changed rows that may be, or may have been, among the first of their keys. */
  Delta narrow(TriggerFiring firing, Delta delta) {
    List<Batch> removed =
        delta.region() == null
            ? firing.atMost(Batch.MOST_ROWS, delta::removed, input.needed())
            : null;
    List<Batch> added =
        removed == null ? null : firing.atMost(Batch.MOST_ROWS, delta::added, input.needed());
    if (removed == null || added == null) {
      forget(firing.tables().memory());
      return delta;
    }
    Map<Name, TriggerMemory.Page> pages = new HashMap<>();
    // A row that reaches its cut-off may move it, also from 0, when the key gets enough rows.
    Set<Name> stale = new HashSet<>();
    Delta narrowed =
        Delta.of(reaching(removed, firing, pages, stale), reaching(added, firing, pages, stale));
    stale.stream()
        .filter(name -> pages.get(name) instanceof CutOffs)
        .forEach(firing.tables().memory()::drop);
    return narrowed;
  }

  private List<Batch> reaching(
      List<Batch> changed,
      TriggerFiring firing,
      Map<Name, TriggerMemory.Page> pages,
      Set<Name> reached) {
    List<Batch> reaching = new ArrayList<>();
    for (Batch batch : changed) {
      Vector values = batch.column(column);
      Batch rows =
          batch.filter(
              row -> {
                Name name =
                    new Name(this, pageColumn < 0 ? null : batch.column(pageColumn).get(row));
                long cutOff = 0;
                if (pages.computeIfAbsent(name, first -> page(first, batch, firing))
                    instanceof CutOffs known) {
                  int key = known.keys.find(KeySet.cells(batch.slice(row, row + 1), keys), 1)[0];
                  cutOff = key < 0 ? 0 : known.words[key];
                }
                boolean reaches =
                    values.isNull(row) || Long.compareUnsigned(word(values, row), cutOff) >= 0;
                if (reaches) {
                  reached.add(name);
                }
                return reaches;
              });
      if (rows.size() > 0) {
        reaching.add(rows.pick(input.needed()).materialized().spread(rows.width(), input.needed()));
      }
    }
    return reaching;
  }

  /** One that is not in memory is made from the rows as they were. */
  private TriggerMemory.Page page(Name name, Batch sample, TriggerFiring firing) {
    TriggerMemory memory = firing.tables().memory();
    TriggerMemory.Page page = memory.get(name);
    if (page == null) {
      KeySet wanted =
          name.partition == null
              ? KeySet.ALL
              : KeySet.of(pageColumn, sample.column(pageColumn).type(), List.of(name.partition));
      GroupTable table = KeySet.tableFor(KeySet.cells(sample, keys), 0);
      int[] read = IntStream.concat(Arrays.stream(keys), IntStream.of(column)).distinct().toArray();
      page =
          firing.inScope(
              () ->
                  cutOffs(
                      table,
                      firing.inOrder(input.rows(firing, Version.BEFORE, wanted), read),
                      memory.mostBytes() / 2));
      memory.put(name, page);
    }
    return page;
  }

  private TriggerMemory.Page cutOffs(GroupTable table, Batches rows, long mostBytes) {
    // Each key's best words, the least first.
    long[] best = {};
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      int[] groups = table.add(KeySet.cells(batch, keys), batch.size());
      if (table.heapBytes() + 16L * ranks * table.size() > mostBytes) {
        return TOO_LARGE;
      }
      best =
          best.length < ranks * table.size() ? Arrays.copyOf(best, 2 * ranks * table.size()) : best;
      Vector values = batch.column(column);
      for (int row = 0; row < batch.size(); row++) {
        long word = values.isNull(row) ? 0 : word(values, row);
        int least = groups[row] * ranks;
        for (int at = least; at < least + ranks && Long.compareUnsigned(word, best[at]) > 0; at++) {
          best[Math.max(least, at - 1)] = best[at];
          best[at] = word;
        }
      }
    }
    long[] all = best;
    return new CutOffs(
        table, IntStream.range(0, table.size()).mapToLong(key -> all[key * ranks]).toArray());
  }

  private long word(Vector values, int row) {
    long word = SortOrder.word(values, row, 0);
    return descending ? word : ~word;
  }
}
