package dev.loadline.processor.internal.projection;

import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.projection.PublishedOperation;
import dev.loadline.processor.projection.RowChanged;
import dev.loadline.store.Row;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.BlockWriter;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Changes to one table that have one maker, packed in a scratch. They can be read once. */
final class ChangeRun {
  private final TableLayout table;
  private final @Nullable Step step;
  private final long size;
  private final Entries befores;
  private final Entries afters;

  /** The two cursors go in step, with a deletion where a side has no row. */
  private ChangeRun(TableLayout table, @Nullable Step step, Entries befores, SortedRun afters) {
    this.table = table;
    this.step = step;
    this.size = afters.entries();
    this.befores = befores;
    this.afters = afters.all();
  }

  static ChangeRun restating(TableLayout table, SortedRun rows) {
    return new ChangeRun(table, null, () -> null, rows);
  }

  TableLayout table() {
    return table;
  }

  long size() {
    return size;
  }

  /** The next change, or null at the end. */
  @Nullable RowChanged next(PublishedOperation operation, long sequence, long order) {
    Entry next = afters.next();
    if (next == null) {
      return null;
    }
    Row before = row(befores.next());
    Row after = row(next);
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

  /** Handlers may keep a row, which so must not keep its block. */
  private @Nullable Row row(@Nullable Entry entry) {
    return entry == null || entry.deleted() ? null : table.row(entry.detached());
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
      return new ChangeRun(table, step, befores.build().all(), afters.build());
    }
  }
}
