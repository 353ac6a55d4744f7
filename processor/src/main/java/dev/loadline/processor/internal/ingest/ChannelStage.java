package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.ChannelContext;
import dev.loadline.processor.internal.command.request.UserCode;
import dev.loadline.processor.internal.dataset.ChannelCode;
import dev.loadline.processor.internal.expression.BadRow;
import dev.loadline.processor.internal.expression.BatchExpression;
import dev.loadline.processor.internal.expression.RecordColumns;
import dev.loadline.processor.internal.expression.RowErrors;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.type.BadValueException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One channel, bound to one source's header. Any thread may pass records through it. */
final class ChannelStage {

  private final Channel channel;
  private final ChannelColumns columns;
  private final ChannelContext context;
  private final @Nullable RecordFields fields;
  private final boolean callsJava;

  ChannelStage(
      Channel channel, ChannelColumns columns, List<String> header, ChannelContext context) {
    this.channel = channel;
    this.columns = columns;
    this.context = context;
    fields = ChannelCode.isIn(channel) ? new RecordFields(columns, header, channel.reads()) : null;
    callsJava = fields != null && ChannelCode.hasJava(channel, table().table());
  }

  boolean takesBatches(Object code, ColumnType result) {
    return code instanceof BatchExpression expression && expression.takes(table().table(), result);
  }

  Channel channel() {
    return channel;
  }

  ChannelColumns columns() {
    return columns;
  }

  TableLayout table() {
    return columns.table();
  }

  ChannelContext context() {
    return context;
  }

  /** Whether users' code has to see each record in its turn. */
  boolean callsJava() {
    return callsJava;
  }

  /** {@code errors} has those of earlier channels, and takes those that this one finds at once. */
  ChannelRows pass(RecordSlice slice, RowErrors errors) {
    return callsJava ? new JavaRows(this, slice, errors) : new VectorRows(this, slice, errors);
  }

  /** Only for a channel that has code. */
  ChannelRecords records(RecordSlice slice, RowErrors errors) {
    return new ChannelRecords(slice, columns, Objects.requireNonNull(fields), errors);
  }

  /** As {@link BatchExpression#evaluate}, but what that throws becomes errors. */
  Vector evaluate(
      BatchExpression expression,
      ColumnType type,
      RecordColumns records,
      int[] rows,
      int count,
      RowErrors errors) {
    try {
      if (count > 0) {
        return expression.evaluate(records, context, rows, count, errors);
      }
    } catch (RuntimeException e) {
      for (int i = 0; i < count; i++) {
        errors.add(rows[i], e);
      }
    }
    return Vector.constant(type, null, records.size());
  }

  /** Gives an error to each of these rows that lacks a value or contradicts the scope. */
  void check(
      Vector[] values, boolean @Nullable [] deleted, int[] rows, int count, RowErrors errors) {
    boolean allPass = columns.bounds().surelyHold(values, rows, count);
    for (int id = 0; id < values.length && allPass; id++) {
      boolean[] nulls = table().columnsById().get(id).nullable() ? null : values[id].nulls();
      for (int i = 0; nulls != null && i < count; i++) {
        allPass &= !nulls[rows[i]];
      }
    }
    for (int i = 0; i < count && !allPass; i++) {
      RuntimeException error = errorOf(values, rows[i], deleted != null && deleted[rows[i]]);
      if (error != null) {
        errors.add(rows[i], error);
      }
    }
  }

  /** The same for one row. A deletion needs its key only. */
  @Nullable RuntimeException errorOf(Vector[] values, int row, boolean deleting) {
    int needed = deleting ? table().keySize() : values.length;
    for (int id = 0; id < needed; id++) {
      if (values[id].isNull(row) && !table().columnsById().get(id).nullable()) {
        return BadRow.lacking(
            table().columnsById().get(id).name(),
            id < table().keySize()
                ? "is empty, but is part of the key."
                : "is empty, but is notNull.");
      }
    }
    return columns.bounds().errorOf(values, row, needed);
  }

  /** A {@link BadRow}, or a {@link LoadException} that has no place yet. */
  RuntimeException explained(Throwable thrown) {
    return switch (thrown) {
      case BadRow bad -> bad;
      case BadValueException e ->
          new BadRow(LoadError.of(ErrorCode.BAD_VALUE, e.getMessage() + "."));
      default ->
          UserCode.failure(ErrorCode.CHANNEL_FAILED, "The channel into " + channel.table(), thrown);
    };
  }
}
