package dev.loadline.processor.internal.history.backup;

import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.store.Column;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.aggregate.GroupTable;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchRow;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.transaction.DuplicateKeyException;
import dev.loadline.store.internal.transaction.UniqueRows;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import dev.loadline.store.internal.view.Recoding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** One table's rows on their way into a new layout. */
final class TableMove {

  /** One partition's rows, which are packed when they are asked for. */
  record Piece(Partition partition, long rows, Function<Scratch, SortedRun> packed) {}

  private TableMove() {}

  /**
   * In the order of the partitions. Blocks that fit are taken as they are, and other rows are
   * sorted into the scratch now.
   *
   * @throws DatasetException if the rows do not allow the table's key or its notNull columns
   */
  static List<Piece> of(
      List<OldSegments.Share> shares, TableLayout table, Scratch scratch, WorkerPool pool) {
    if (!shares.stream().allMatch(share -> new Recoding(share.layout(), table).keepsBytes())) {
      return sorted(shares, table, scratch, pool);
    }
    BlockSchema schema = BlockSchema.of(table);
    List<Piece> pieces = new ArrayList<>();
    for (OldSegments.Share share : shares) {
      for (Partition partition : share.partitions()) {
        Layers layers = share.rows().layers(partition);
        pieces.add(
            new Piece(
                new Partition(table.id(), partition.cell()),
                layers.countRows(share.layout()),
                into ->
                    SortedRun.ofRows(layers.withDeletions(schema, KeyRange.ALL), schema, into)));
      }
    }
    pieces.sort(Comparator.comparing(Piece::partition));
    return pieces;
  }

  /** The sum of the rows' hashes, which no order and no split into segments changes. */
  static long digestOf(List<OldSegments.Share> shares, TableLayout table) {
    long sum = 0;
    for (OldSegments.Share share : shares) {
      for (Partition partition : share.partitions()) {
        Batches rows = share.batches(partition, table);
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
          Vector[] cells = new Vector[batch.width()];
          Arrays.setAll(cells, batch::column);
          sum += Arrays.stream(GroupTable.hashes(cells, batch.size()), 0, batch.size()).sum();
        }
      }
    }
    return sum;
  }

  private static List<Piece> sorted(
      List<OldSegments.Share> shares, TableLayout table, Scratch scratch, WorkerPool pool) {
    try (UniqueRows sorter = new UniqueRows(table, scratch, pool)) {
      for (OldSegments.Share share : shares) {
        for (Partition partition : share.partitions()) {
          Batches rows = share.batches(partition, table);
          for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            requireValues(batch, table);
            sorter.add(batch.detached());
          }
        }
      }
      return sorter.sorted().entrySet().stream()
          .map(run -> new Piece(run.getKey(), run.getValue().rows(), into -> run.getValue()))
          .toList();
    } catch (DuplicateKeyException e) {
      throw sharedKey(table.table(), e.row());
    }
  }

  private static void requireValues(Batch batch, TableLayout table) {
    for (int id = 0; id < batch.width(); id++) {
      Column column = table.columnsById().get(id);
      for (int row = 0; !column.nullable() && row < batch.size(); row++) {
        if (batch.column(id).isNull(row)) {
          throw new DatasetException(
              "%s.%s cannot be null, but is in the row %s. Nothing was imported. Take it out of the key or of notNull."
                  .formatted(
                      table.table(),
                      column.name(),
                      Names.printable(
                          Names.shortened(new BatchRow(table, batch, row).toString()))));
        }
      }
    }
  }

  private static DatasetException sharedKey(Table table, Row row) {
    return new DatasetException(
        "Two rows of %s have the key %s. Nothing was imported. Declare a key that tells them apart."
            .formatted(
                table,
                Names.list(
                    table.key().stream()
                        .map(column -> column + "=" + Names.quote(Values.text(row.get(column))))
                        .toList())));
  }
}
