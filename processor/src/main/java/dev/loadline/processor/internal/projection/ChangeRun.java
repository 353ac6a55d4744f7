package dev.loadline.processor.internal.projection;

import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.projection.PublishedOperation;
import dev.loadline.processor.projection.RowChanged;
import dev.loadline.store.Row;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchRow;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.BlockWriter;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Changes to one table that have one maker, packed in a scratch. They can be read once. */
final class ChangeRun {
  private final TableLayout table;
  private final @Nullable Step step;
  private final long size;
  private long given;
  private final Side befores;
  private final Side afters;

  /** The two runs go in step, with a deletion where a side has no row. Null has no row at all. */
  private ChangeRun(
      TableLayout table,
      @Nullable Step step,
      @Nullable SortedRun befores,
      @Nullable SortedRun afters) {
    this.table = table;
    this.step = step;
    this.size = Objects.requireNonNull(afters != null ? afters : befores).entries();
    this.befores = new Side(table, befores);
    this.afters = new Side(table, afters);
  }

  static ChangeRun restating(TableLayout table, SortedRun rows) {
    return new ChangeRun(table, null, null, rows);
  }

  static ChangeRun creating(TableLayout table, Step step, SortedRun rows) {
    return new ChangeRun(table, step, null, rows);
  }

  static ChangeRun deleting(TableLayout table, Step step, SortedRun rows) {
    return new ChangeRun(table, step, rows, null);
  }

  TableLayout table() {
    return table;
  }

  long size() {
    return size;
  }

  /** The next change, whose rows are {@link BatchRow}s, or null at the end. */
  @Nullable RowChanged next(PublishedOperation operation, long sequence, long order) {
    if (given == size) {
      return null;
    }
    given++;
    Row before = befores.next();
    Row after = afters.next();
    return new RowChanged(
        operation,
        sequence,
        order,
        table.table(),
        kind(before, after),
        before,
        after,
        isBy(Step.Kind.LOAD) || isBy(Step.Kind.UNLOAD) ? maker() : null,
        isBy(Step.Kind.TRIGGER) ? maker() : null);
  }

  private RowChanged.Kind kind(@Nullable Row before, @Nullable Row after) {
    if (before == null) {
      return step == null ? RowChanged.Kind.READ : RowChanged.Kind.CREATE;
    }
    return after == null ? RowChanged.Kind.DELETE : RowChanged.Kind.UPDATE;
  }

  private boolean isBy(Step.Kind kind) {
    return step != null && step.kind() == kind;
  }

  private String maker() {
    return Objects.requireNonNull(step).name();
  }

  /** A cursor over the old rows, or the new. It opens nothing before its first row. */
  private static final class Side {
    private final TableLayout table;
    private final @Nullable SortedRun run;
    private @Nullable Batches batches;
    private @Nullable Batch batch;
    private int place;

    Side(TableLayout table, @Nullable SortedRun run) {
      this.table = table;
      this.run = run;
    }

    @Nullable Row next() {
      if (run == null) {
        return null;
      }
      if (batches == null) {
        batches = run.batches(BlockSchema.of(table), KeyRange.ALL).batches();
      }
      if (batch == null || place == batch.size()) {
        batch = Objects.requireNonNull(batches.next()).materialized();
        place = 0;
      }
      int row = place++;
      return batch.isDeleted(row) ? null : new BatchRow(table, batch, row);
    }
  }

  /** Collects one step's changes to a partition, in key order. */
  static final class Writer {
    private final TableLayout table;
    private final Step step;
    private final SortedRun.Builder befores;
    private final SortedRun.Builder afters;
    private final BlockWriter beforeBlocks;
    private final BlockWriter afterBlocks;

    Writer(TableLayout table, Step step, Scratch scratch) {
      this.table = table;
      this.step = step;
      befores = new SortedRun.Builder(scratch);
      afters = new SortedRun.Builder(scratch);
      beforeBlocks = new BlockWriter(BlockSchema.of(table), befores);
      afterBlocks = new BlockWriter(BlockSchema.of(table), afters);
    }

    /** At least one side has a row. */
    void add(@Nullable Entry before, @Nullable Entry after) {
      beforeBlocks.add(before != null ? before : Objects.requireNonNull(after).asDeletion());
      afterBlocks.add(after != null ? after : Objects.requireNonNull(before).asDeletion());
    }

    ChangeRun finish() {
      beforeBlocks.flush();
      afterBlocks.flush();
      return new ChangeRun(table, step, befores.build(), afters.build());
    }
  }
}
