package dev.loadline.sql.internal.operator;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.batch.Batches;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Merges sorted runs. Of rows that are equal, those of earlier runs come first. */
final class RunMerge implements Batches {

  private final PriorityQueue<Cursor> cursors;
  private final long pageBytes;

  private static final class Cursor {
    final int number;
    final Batches rest;
    Batch batch;
    long rowBytes;
    int row;

    /** Its batch's place among those that the next result is gathered from, or -1. */
    int source;

    Cursor(int number, Batches rest, Batch first) {
      this.number = number;
      this.rest = rest;
      begin(first);
    }

    void begin(Batch next) {
      batch = next;
      rowBytes = next.rowBytes() / next.size();
      row = 0;
      source = -1;
    }
  }

  RunMerge(List<SpillFile.Run> runs, List<SortKey> keys, long pageBytes) {
    this.pageBytes = pageBytes;
    cursors =
        new PriorityQueue<>(
            (one, other) -> {
              int order = SortKey.compare(keys, one.batch, one.row, other.batch, other.row);
              return order == 0 ? one.number - other.number : order;
            });
    for (SpillFile.Run run : runs) {
      Batches batches = run.batches();
      Batch first = batches.next();
      if (first != null) {
        cursors.add(new Cursor(cursors.size(), batches, first));
      }
    }
  }

  @Override
  public @Nullable Batch next() {
    List<Batch> sources = new ArrayList<>();
    int[] addresses = new int[(int) Math.min(PagedRows.PAGE_ROWS, pageBytes / Long.BYTES)];
    int count = 0;
    cursors.forEach(cursor -> cursor.source = -1);
    for (long bytes = 0; count < addresses.length && bytes < pageBytes && !cursors.isEmpty(); ) {
      Cursor first = cursors.remove();
      if (first.source < 0) {
        first.source = sources.size();
        sources.add(first.batch);
      }
      addresses[count++] = BatchList.address(first.source, first.row++);
      bytes += first.rowBytes;
      if (first.row == first.batch.size()) {
        Batch next = first.rest.next();
        if (next == null) {
          continue;
        }
        first.begin(next);
      }
      cursors.add(first);
    }
    return count == 0 ? null : new BatchList(sources).gather(addresses, 0, count);
  }
}
