package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.internal.dataset.ChannelCode;
import dev.loadline.processor.internal.expression.BatchExpression;
import dev.loadline.processor.internal.expression.ParsedColumn;
import dev.loadline.processor.internal.expression.RowErrors;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The rows of a channel that has no Java code, made a column at a time on any thread. */
final class VectorRows implements ChannelRows {

  private final ChannelStage stage;
  private final RowErrors errors;
  private final TableRows rows;

  /** The records that are still to become rows. */
  private final int[] selected;

  private int count;
  private boolean @Nullable [] deleted;

  /** {@code errors} has those of earlier channels, and takes this one's. */
  VectorRows(ChannelStage stage, RecordSlice slice, RowErrors errors) {
    this.stage = stage;
    this.errors = errors;
    count = slice.size();
    selected = new int[count];
    Arrays.setAll(selected, row -> row);
    BitSet deletions = slice.deletions();
    if (!deletions.isEmpty()) {
      deleted = new boolean[count];
      for (int row = 0; row < count; row++) {
        deleted[row] = deletions.get(row);
      }
    }
    Vector[] columns = ChannelCode.isIn(stage.channel()) ? calculate(slice) : parse(slice);
    dropBad();
    stage.check(columns, deleted, selected, count, errors);
    dropBad();
    rows = TableRows.select(columns, stage.table().keySize(), deleted, selected, count);
  }

  @Override
  public @Nullable RuntimeException errorOf(int record) {
    RuntimeException error = errors.at(record);
    return error == null ? null : stage.explained(error);
  }

  @Override
  public TableRows rows() {
    return rows;
  }

  private Vector[] parse(RecordSlice slice) {
    List<ColumnReader> readers = stage.columns().readers();
    Vector[] columns = new Vector[readers.size()];
    for (int id = 0; id < columns.length; id++) {
      ParsedColumn parsed = slice.read(readers.get(id), errors);
      addNeeded(id, parsed.errors());
      columns[id] = parsed.values();
    }
    return columns;
  }

  private Vector[] calculate(RecordSlice slice) {
    Channel channel = stage.channel();
    ChannelRecords records = stage.records(slice, errors);
    dropBad();
    if (channel.where().isPresent()) {
      Vector passes = evaluateCondition(channel.where().get(), records);
      count =
          keep(
              selected,
              row -> isDeleted(row) || (passes.values()[row] != 0 && !passes.isNull(row)));
    }
    if (channel.deleteWhere().isPresent()) {
      markDeleted(evaluateCondition(channel.deleteWhere().get(), records));
    }
    ParsedColumn[] columns = records.ofTable();
    channel
        .calculators()
        .forEach(
            (column, calculator) -> {
              int id = stage.table().idOf(column);
              int[] needed = new int[count];
              int neededCount = keep(needed, row -> isNeeded(id, row));
              ColumnType type = stage.table().types().get(id);
              Vector values = evaluate(calculator, type, records, needed, neededCount);
              columns[id] = new ParsedColumn(values, new RowErrors());
            });
    Vector[] values = new Vector[columns.length];
    for (int id = 0; id < columns.length; id++) {
      values[id] = columns[id].values();
      addNeeded(id, columns[id].errors());
    }
    return values;
  }

  /** Takes a column's errors, of the selected records that need it. */
  private void addNeeded(int column, RowErrors own) {
    for (int i = 0; i < count && !own.isEmpty(); i++) {
      RuntimeException error = own.at(selected[i]);
      if (error != null && isNeeded(column, selected[i])) {
        errors.add(selected[i], error);
      }
    }
  }

  /**
   * A record that its source gives as a deletion may have nothing but its key, and is not asked.
   */
  private Vector evaluateCondition(Object code, ChannelRecords records) {
    int[] asked = deleted == null ? selected : new int[count];
    int size = deleted == null ? count : keep(asked, row -> !isDeleted(row));
    return evaluate(code, ColumnType.BOOLEAN, records, asked, size);
  }

  private boolean isDeleted(int row) {
    return deleted != null && deleted[row];
  }

  private Vector evaluate(Object code, ColumnType type, ChannelRecords records, int[] at, int n) {
    Vector values = stage.evaluate((BatchExpression) code, type, records, at, n, errors);
    dropBad();
    return values;
  }

  private void markDeleted(Vector deletes) {
    for (int i = 0; i < count; i++) {
      int row = selected[i];
      if (!isDeleted(row) && deletes.values()[row] != 0 && !deletes.isNull(row)) {
        deleted = deleted == null ? new boolean[selected.length] : deleted;
        deleted[row] = true;
      }
    }
  }

  /** A deletion needs its key only, so its other cells may hold anything. */
  private boolean isNeeded(int column, int row) {
    return !isDeleted(row) || column < stage.table().keySize();
  }

  private void dropBad() {
    if (!errors.isEmpty()) {
      count = keep(selected, row -> !errors.has(row));
    }
  }

  /** Puts the selected records that are wanted into the array, and says how many they are. */
  private int keep(int[] into, IntPredicate wanted) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = selected[i];
      into[kept] = row;
      kept += wanted.test(row) ? 1 : 0;
    }
    return kept;
  }
}
