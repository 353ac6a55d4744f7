package dev.loadline.store.internal.view;

import dev.loadline.store.Column;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.BlockWriter;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.type.Widening;
import java.util.Optional;
import java.util.Set;

/**
 * Takes rows from one layout of a table to another. Columns go by name, and may have been widened.
 * One that the first layout lacks, or has in a type that does not widen, is null.
 *
 * @param cleared further columns that are to be null
 */
public record Recoding(TableLayout from, TableLayout to, Set<String> cleared) {

  public Recoding(TableLayout from, TableLayout to) {
    this(from, to, Set.of());
  }

  /** Whether the rows' bytes are the same in both. */
  public boolean keepsBytes() {
    return cleared.isEmpty()
        && from.keySize() == to.keySize()
        && from.partitionId() == to.partitionId()
        && from.columnsById().equals(to.columnsById());
  }

  public Batch batch(Batch rows) {
    return new Batch(rows.size(), to.columnsById().size(), id -> cells(rows, id), rows.deleted());
  }

  /** A partition's rows. */
  public Batches batches(Layers rows) {
    return rows.batches(BlockSchema.of(from), KeyRange.ALL).map(this::batch);
  }

  /** Like the next three, it is for layouts with the same key and partition column. */
  public Partition partition(Partition old) {
    return to.partitionId() < 0
        ? Partition.firstOf(to.id())
        : to.partitionFor(Widening.apply(from.valueOf(old), to.types().get(to.partitionId())));
  }

  /** The write of all of a partition's rows. */
  public Change.Write copy(View rows, Partition old, Scratch scratch) {
    return new Change.Write(partition(old), packed(batches(rows.layers(old)), scratch));
  }

  public Change change(Change old, Scratch scratch) {
    return switch (old) {
      case Change.Drop ignored -> new Change.Drop(partition(old.partition()));
      case Change.Write write ->
          new Change.Write(partition(old.partition()), run(write.entries(), scratch));
    };
  }

  public SortedRun run(SortedRun old, Scratch scratch) {
    return keepsBytes()
        ? old
        : packed(
            old.batches(BlockSchema.of(from), KeyRange.ALL).batches().map(this::batch), scratch);
  }

  private SortedRun packed(Batches rows, Scratch scratch) {
    SortedRun.Builder run = new SortedRun.Builder(scratch);
    BlockWriter writer = new BlockWriter(BlockSchema.of(to), run);
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      if (batch.size() > 0) {
        writer.add(batch);
      }
    }
    writer.flush();
    return run.build();
  }

  private Vector cells(Batch rows, int id) {
    Column column = to.columnsById().get(id);
    Optional<Column> old = from.table().findColumn(column.name());
    if (old.isEmpty()
        || cleared.contains(column.name())
        || !Widening.allows(old.get().type(), column.type())) {
      return Vector.constant(column.type(), null, rows.size());
    }
    Vector narrow = rows.column(from.idOf(column.name()));
    if (narrow.type().equals(column.type())) {
      return narrow;
    }
    Vector wide = new Vector(column.type(), rows.size());
    for (int row = 0; row < rows.size(); row++) {
      Object value = id >= to.keySize() && rows.isDeleted(row) ? null : narrow.get(row);
      wide.value(value == null ? null : Widening.apply(value, column.type()));
    }
    return wide;
  }
}
