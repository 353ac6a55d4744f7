package dev.loadline.sql.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.aggregate.GroupTable;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.TableSpool;
import org.jspecify.annotations.Nullable;

/** WITH RECURSIVE: runs its second query on the rows of the round before, until there are none. */
final class Recursion implements Operator {

  private final Name name;
  private final Operator seed;
  private final Operator round;
  private final List<ColumnType> types;
  private final int[] columns;
  private final boolean keepsDuplicates;

  /** What the latest rows are bound to. */
  private record Name(String table) {}

  Recursion(RepeatUnion union, OperatorCompiler nodes) {
    TableSpool first = (TableSpool) union.getSeedRel();
    TableSpool next = (TableSpool) union.getIterativeRel();
    name = new Name(Statement.nameOf(first.getTable()));
    seed = nodes.of(SetOperations.converted(first.getInput(), union.getRowType()));
    round = nodes.of(SetOperations.converted(next.getInput(), union.getRowType()));
    types = Encoding.ofFields(union.getRowType()).stream().map(Encoding::type).toList();
    columns = IntStream.range(0, types.size()).toArray();
    keepsDuplicates = union.all;
  }

  static Operator latestRows(TableScan scan) {
    Name name = new Name(Statement.nameOf(scan.getTable()));
    return run -> List.of(requireNonNull(run.bound(name, RowBuffer.class)).batches());
  }

  @Override
  public List<Batches> open(Execution run) {
    return List.of(new Coalescing(new Rounds(Lookup.scope(run))));
  }

  private final class Rounds implements Batches {

    private final Execution run;
    private final GroupTable seen = new GroupTable(types);
    private final QueryMemory.Share forSeen;
    private @Nullable RowBuffer latest;
    private Batches unread = () -> null;

    Rounds(Execution run) {
      this.run = run;
      forSeen = run.newShare();
    }

    @Override
    public @Nullable Batch next() {
      Batch batch = unread.next();
      if (batch == null && (latest == null || !latest.isEmpty())) {
        latest = nextRound(latest);
        unread = latest.batches();
        batch = unread.next();
      }
      if (batch == null) {
        run.close();
      }
      return batch;
    }

    private RowBuffer nextRound(@Nullable RowBuffer before) {
      run.checkGuard();
      RowBuffer rows = new RowBuffer(run);
      try (Execution own = run.nested();
          before) {
        if (before != null) {
          own.bind(name, before);
        }
        Batches found = HeldRows.read((before == null ? seed : round).open(own), columns, own);
        (keepsDuplicates ? found : found.map(this::unseen)).forEach(rows::add);
      }
      return rows;
    }

    private Batch unseen(Batch batch) {
      int known = seen.size();
      int[] groups = seen.add(KeyHashes.columns(batch, columns), batch.size());
      // The table grows by doubling, and then has both copies for a moment.
      forSeen.hold(3 * seen.heapBytes() - forSeen.used());
      int[] rows = new int[batch.size()];
      int count = 0;
      for (int row = 0; row < rows.length; row++) {
        if (groups[row] == known + count) {
          rows[count++] = row;
        }
      }
      return batch.select(rows, count).detached();
    }
  }
}
