package dev.loadline.processor.internal.history.backup;

import dev.loadline.store.Row;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.RowBuilder;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Shares the {@link CommittedState} and the seals out among the new segments. */
final class StateMove {

  private StateMove() {}

  /**
   * What one of their tables is to hold in each segment that gets any of its rows.
   *
   * @param adapted gives the rows that stand for an old one
   */
  static SortedMap<Integer, TableMove.Piece> of(
      List<OldSegments.Share> shares,
      TableLayout table,
      Function<Row, List<Row>> adapted,
      Function<Row, IntStream> segmentsOf,
      Scratch scratch) {
    SortedMap<Integer, SortedMap<byte[], Entry>> bySegment = new TreeMap<>();
    RowBuilder builder = new RowBuilder(table);
    for (OldSegments.Share share : shares) {
      Entries old =
          Entries.of(share.batches(Partition.firstOf(share.layout().id()), table), table.keySize());
      for (Entry next = old.next(); next != null; next = old.next()) {
        for (Row row : adapted.apply(table.row(next))) {
          Entry entry = builder.encode(row);
          segmentsOf
              .apply(row)
              .forEach(
                  segment ->
                      bySegment
                          .computeIfAbsent(segment, first -> new TreeMap<>(Arrays::compareUnsigned))
                          .putIfAbsent(entry.key(), entry));
        }
      }
    }
    SortedMap<Integer, TableMove.Piece> pieces = new TreeMap<>();
    bySegment.forEach(
        (segment, rows) -> {
          Iterator<Entry> entries = rows.values().iterator();
          SortedRun run =
              SortedRun.of(() -> entries.hasNext() ? entries.next() : null, table, scratch);
          pieces.put(
              segment, new TableMove.Piece(Partition.firstOf(table.id()), run.rows(), into -> run));
        });
    return pieces;
  }
}
