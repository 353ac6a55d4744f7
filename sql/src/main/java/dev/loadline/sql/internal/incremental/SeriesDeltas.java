package dev.loadline.sql.internal.incremental;

import dev.loadline.processor.internal.dataset.builtin.SeriesChanges;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.transaction.TableChange.ByRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * How each command of a series changes a statement's rows. The changes of all go through the steps
 * together, each row with its command's number in one more column.
 */
final class SeriesDeltas implements SeriesChanges.Follower {

  /**
   * The series is not followed, so each command's own firing does the work, and meets any fault.
   */
  @SuppressWarnings("serial")
  static final class GivenUp extends RuntimeException {}

  private final SeriesChanges series;
  private final String table;

  /** Each takes back the changes to a page from some command on, and returns it to the memory. */
  private final List<IntConsumer> endings = new ArrayList<>();

  private @Nullable NumberedRows removed;
  private @Nullable NumberedRows added;

  private SeriesDeltas(SeriesChanges series, String table) {
    this.series = series;
    this.table = table;
  }

  /** The running command's change, if it has been worked out with those of a series. */
  static @Nullable Delta ofCommand(TriggerFiring firing, DeltaStep last) {
    SeriesChanges series = firing.series();
    if (series == null) {
      return null;
    }
    String trigger = firing.tables().trigger();
    if (series.current() == 0) {
      series
          .onlyChangedAmong(last.tables())
          .filter(last::followsSeriesOn)
          .ifPresent(
              table -> {
                SeriesDeltas deltas = new SeriesDeltas(series, table);
                series.followers().put(trigger, deltas);
                deltas.workOut(firing, last);
              });
    }
    return series.followers().get(trigger) instanceof SeriesDeltas deltas
            && deltas.removed != null
            && deltas.added != null
        ? Delta.of(deltas.removed.of(series.current()), deltas.added.of(series.current()))
        : null;
  }

  private void workOut(TriggerFiring firing, DeltaStep last) {
    try {
      ByRows change = last.followSeries(firing, this);
      removed = NumberedRows.sort(change.removed(), withNumber(last), series.size());
      added = NumberedRows.sort(change.added(), withNumber(last), series.size());
    } catch (GivenUp | StatementException e) {
      end(0);
    }
  }

  /** The one that the commands change. */
  String table() {
    return table;
  }

  int commands() {
    return series.size();
  }

  ByRows rowsOfTable() {
    return series.rowsOf(table);
  }

  /** What the step makes of the removed rows below it, and of the added ones. */
  static ByRows through(
      DeltaStep step,
      TriggerFiring firing,
      ByRows below,
      Function<List<Batch>, List<Batches>> work) {
    UnaryOperator<List<Batch>> few =
        rows -> {
          List<Batch> made =
              rows.isEmpty()
                  ? rows
                  : firing.atMost(Batch.MOST_ROWS, () -> work.apply(rows), withNumber(step));
          if (made == null) {
            throw new GivenUp();
          }
          return made;
        };
    return new ByRows(few.apply(below.removed()), few.apply(below.added()));
  }

  /** The columns that may be asked for of the step's rows in a series. */
  static int[] withNumber(DeltaStep step) {
    int[] columns = Arrays.copyOf(step.needed(), step.needed().length + 1);
    columns[columns.length - 1] = step.width();
    return columns;
  }

  /** The column at this place, as one that has the number. */
  static RexNode number(RexBuilder rex, int column) {
    return rex.makeInputRef(rex.getTypeFactory().createSqlType(SqlTypeName.BIGINT), column);
  }

  /** The action is told how many of the commands have stayed. */
  void atEnd(IntConsumer action) {
    endings.add(action);
  }

  @Override
  public void end(int stayed) {
    endings.forEach(action -> action.accept(stayed));
    endings.clear();
  }
}
