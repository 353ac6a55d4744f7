package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.dataset.Calculator;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.RowFilter;
import dev.loadline.processor.internal.expression.BadRow;
import dev.loadline.processor.internal.expression.BatchExpression;
import dev.loadline.processor.internal.expression.ParsedColumn;
import dev.loadline.processor.internal.expression.RowErrors;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.type.BadValueException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a channel that has a publisher, or a filter or calculator in Java. Its records are
 * parsed and its expressions evaluated ahead, on any thread. The Java code is called in its turn.
 */
final class JavaRows implements ChannelRows {

  private final ChannelStage stage;
  private final Channel channel;
  private final TableLayout table;
  private final RowErrors errors;
  private final ParsedColumn[] parsed;
  private final List<SourceRecord> records;
  private final IdentityHashMap<Object, ParsedColumn> expressions = new IdentityHashMap<>();
  private final TableRows rows;
  private final BitSet deletions;

  /** {@code errors} has those of earlier channels, and takes the cells that are ambiguous. */
  JavaRows(ChannelStage stage, RecordSlice slice, RowErrors errors) {
    this.stage = stage;
    this.errors = errors;
    deletions = slice.deletions();
    channel = stage.channel();
    table = stage.table();
    ChannelRecords columns = stage.records(slice, errors);
    parsed = columns.ofTable();
    records = columns.rows();
    rows = new TableRows(BlockSchema.of(table).newVectors(slice.size()));
    channel.where().ifPresent(code -> evaluate(code, ColumnType.BOOLEAN, columns));
    channel.deleteWhere().ifPresent(code -> evaluate(code, ColumnType.BOOLEAN, columns));
    channel.calculators().forEach((name, code) -> evaluate(code, typeOf(name), columns));
  }

  @Override
  public @Nullable RuntimeException errorOf(int record) {
    if (errors.has(record)) {
      return errors.at(record);
    }
    int before = rows.size();
    try {
      runCode(record);
      return null;
    } catch (Throwable thrown) {
      rows.truncate(before);
      return stage.explained(thrown);
    }
  }

  @Override
  public TableRows rows() {
    return rows;
  }

  /** An error counts only for a record that gets as far as the expression. */
  private void evaluate(Object code, ColumnType type, ChannelRecords columns) {
    if (code instanceof BatchExpression expression && stage.takesBatches(code, type)) {
      int[] all = IntStream.range(0, columns.size()).toArray();
      RowErrors own = new RowErrors();
      Vector values = stage.evaluate(expression, type, columns, all, all.length, own);
      expressions.put(code, new ParsedColumn(values, own));
    }
  }

  private void runCode(int record) throws Exception {
    if (!deletions.get(record) && !passes(channel.where(), record, true)) {
      return;
    }
    boolean deleting = deletions.get(record) || passes(channel.deleteWhere(), record, false);
    // A deletion needs its key only, so its other cells may hold anything.
    int needed = deleting ? table.keySize() : parsed.length;
    Map<Integer, @Nullable Object> calculated = new HashMap<>();
    for (Map.Entry<String, Calculator> calculator : channel.calculators().entrySet()) {
      int id = table.idOf(calculator.getKey());
      if (id < needed || channel.publisher().isPresent()) {
        calculated.put(id, calculate(calculator.getKey(), calculator.getValue(), record));
      }
    }
    if (channel.publisher().isPresent()) {
      Row whole = records.get(record).with(calculated);
      for (Row published : channel.publisher().get().publish(whole, stage.context())) {
        addPublished(published, needed);
        endRow(record, deleting);
      }
      return;
    }
    for (int id = 0; id < parsed.length; id++) {
      if (id >= needed || calculated.containsKey(id)) {
        rows.columns()[id].value(calculated.get(id));
      } else {
        parsed[id].requireGood(record);
        rows.columns()[id].addFrom(parsed[id].values(), record);
      }
    }
    endRow(record, deleting);
  }

  private boolean passes(Optional<RowFilter> filter, int record, boolean without) throws Exception {
    if (filter.isEmpty()) {
      return without;
    }
    ParsedColumn evaluated = expressions.get(filter.get());
    return evaluated == null
        ? filter.get().test(records.get(record), stage.context())
        : evaluated.get(record) instanceof Boolean passes && passes;
  }

  private @Nullable Object calculate(String column, Calculator calculator, int record)
      throws Exception {
    ParsedColumn evaluated = expressions.get(calculator);
    try {
      return converted(
          column,
          evaluated == null
              ? calculator.calculate(records.get(record), stage.context())
              : evaluated.get(record));
    } catch (BadValueException e) {
      throw BadRow.inCell(column, e);
    }
  }

  private void addPublished(Row published, int needed) {
    @Nullable Object[] values = new Object[parsed.length];
    stage.columns().bounds().fills().forEach((name, fill) -> values[table.idOf(name)] = fill);
    for (String column : published.columns()) {
      Object value = published.get(column);
      try {
        values[table.idOf(column)] = converted(column, value);
      } catch (BadValueException e) {
        throw BadRow.inCell(column, e);
      }
    }
    for (int id = 0; id < values.length; id++) {
      rows.columns()[id].value(id < needed ? values[id] : null);
    }
  }

  private void endRow(int record, boolean deleting) {
    int row = rows.size();
    rows.endRow(record, deleting);
    RuntimeException error = stage.errorOf(rows.columns(), row, deleting);
    if (error != null) {
      throw error;
    }
  }

  private @Nullable Object converted(String column, @Nullable Object value) {
    return value == null ? null : typeOf(column).convert(value);
  }

  private ColumnType typeOf(String column) {
    return table.types().get(table.idOf(column));
  }
}
