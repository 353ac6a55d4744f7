package dev.loadline.sql.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Rows in some order, each with its position, and cut into pages that make a batch each. Any thread
 * may use it.
 */
abstract class PagedRows {

  static final int PAGE_ROWS = 8192;

  /** Each page's first position, and then the number of rows. */
  private final int[] starts;

  private PagedRows(int[] starts) {
    this.starts = starts;
  }

  /** The rows at the first {@code count} addresses, in pages of about so many bytes at most. */
  static PagedRows inMemory(List<Batch> batches, int[] addresses, int count, long pageBytes) {
    BatchList rows = new BatchList(batches);
    return new PagedRows(cut(batches, addresses, count, pageBytes)) {
      @Override
      Batch page(int page) {
        return rows.gather(addresses, start(page), start(page + 1));
      }

      @Override
      Vector cells(int column, int[] positions, int count, Reader reader) {
        int[] wanted = new int[count];
        Arrays.setAll(wanted, i -> addresses[positions[i]]);
        return rows.gather(wanted, 0, count).column(column);
      }
    };
  }

  /** Writes each batch to the spill file as a page. */
  static PagedRows spilled(Batches batches, Execution run) {
    List<SpillFile.Run> pages = new ArrayList<>();
    IntStream.Builder starts = IntStream.builder().add(0);
    long size = 0;
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      size += batch.size();
      if (size >= Integer.MAX_VALUE) {
        throw new StatementException(
            "A window or a subquery has over 2 billion rows. Narrow it with a WHERE.");
      }
      pages.add(run.newSpill());
      pages.getLast().add(batch);
      starts.add((int) size);
    }
    return new PagedRows(starts.build().toArray()) {
      @Override
      Batch page(int page) {
        return requireNonNull(pages.get(page).batches().next());
      }

      // It reads each page at most once.
      @Override
      Vector cells(int column, int[] positions, int count, Reader reader) {
        long[] inOrder = new long[count];
        Arrays.setAll(inOrder, i -> (long) positions[i] << 32 | i);
        Arrays.sort(inOrder);
        int page = pageAt((int) (inOrder[0] >>> 32));
        Vector found = new Vector(reader.page(page).column(column).type(), count);
        int[] places = new int[count];
        for (long wanted : inOrder) {
          int position = (int) (wanted >>> 32);
          page = position < start(page + 1) ? page : pageAt(position);
          places[(int) wanted] = found.size();
          found.addFrom(reader.page(page).column(column), position - start(page));
        }
        return found.select(places, 0, count);
      }
    };
  }

  abstract Batch page(int page);

  abstract Vector cells(int column, int[] positions, int count, Reader reader);

  Reader newReader() {
    return new Reader();
  }

  int size() {
    return starts[pages()];
  }

  int pages() {
    return starts.length - 1;
  }

  /** For the page after the last, the number of rows. */
  int start(int page) {
    return starts[page];
  }

  int pageAt(int position) {
    int found = Arrays.binarySearch(starts, position);
    return found < 0 ? -found - 2 : found;
  }

  /** The pages from one up to another. */
  Batches batches(int from, int to) {
    Iterator<Integer> each = IntStream.range(from, to).iterator();
    return () -> each.hasNext() ? page(each.next()) : null;
  }

  private static int[] cut(List<Batch> batches, int[] addresses, int count, long pageBytes) {
    long widest = 1;
    for (Batch batch : batches) {
      widest = Math.max(widest, widestRow(batch));
    }
    IntStream.Builder starts = IntStream.builder().add(0);
    for (int from = 0, to; from < count; from = to) {
      int most = Math.min(count - from, PAGE_ROWS);
      to = from + (int) Math.min(most, pageBytes / widest);
      // Where the widest row says too little of the others, each is measured.
      if (to - from < Math.min(most, PAGE_ROWS / 16)) {
        to = from;
        for (long bytes = 0; to < from + most && bytes < pageBytes; to++) {
          bytes += bytesOf(batches.get(BatchList.batchOf(addresses[to])), addresses[to]);
        }
      }
      starts.add(to);
    }
    return starts.build().toArray();
  }

  private static long widestRow(Batch batch) {
    long bytes = (long) Long.BYTES * batch.width();
    for (int id = 0; id < batch.width(); id++) {
      Vector column = batch.column(id);
      long[] spans = column.values();
      int longest = 0;
      for (int row = 0, rows = column.form().hasBytes() ? batch.size() : 0; row < rows; row++) {
        longest = Math.max(longest, Vector.end(spans[row]) - Vector.start(spans[row]));
      }
      bytes += longest;
    }
    return bytes;
  }

  private static long bytesOf(Batch batch, int address) {
    long bytes = (long) Long.BYTES * batch.width();
    for (int id = 0; id < batch.width(); id++) {
      long span = batch.column(id).values()[BatchList.rowOf(address)];
      bytes += batch.column(id).form().hasBytes() ? Vector.end(span) - Vector.start(span) : 0;
    }
    return bytes;
  }

  /** Gives any rows to one thread, and keeps the last few pages. */
  final class Reader {

    private static final int MOST_PAGES = 6;

    private final LinkedHashMap<Integer, Batch> latest = new LinkedHashMap<>(16, 1, true);

    Batch page(int page) {
      Batch batch = latest.computeIfAbsent(page, PagedRows.this::page);
      if (latest.size() > MOST_PAGES) {
        latest.pollFirstEntry();
      }
      return batch;
    }

    /** The positions are at least one. Neighbours that are the same share their text. */
    Vector cells(int column, int[] positions) {
      int[] different = new int[positions.length];
      int[] places = new int[positions.length];
      int count = 0;
      for (int i = 0; i < positions.length; i++) {
        if (i == 0 || positions[i] != positions[i - 1]) {
          different[count++] = positions[i];
        }
        places[i] = count - 1;
      }
      return PagedRows.this.cells(column, different, count, this).select(places, 0, places.length);
    }
  }
}
