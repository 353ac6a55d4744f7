package dev.loadline.sql.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.sql.internal.scalar.Evaluation;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Goes through a stretch of a window's rows, and adds a column for each function. */
final class WindowCursor implements Batches {

  private final WindowRows rows;
  private final WindowRows.Stretch stretch;
  private final PagedRows.Reader reader;
  private final Evaluation evaluation;
  private final QueryMemory.Share memory;
  private final List<Supplier<Vector>> functions;
  private final Extents partitions;
  private final Extents peers;

  private @Nullable Batch batch;
  private int first;
  private int end;

  /** For each row of the current batch, the positions between which its partition or peers lie. */
  static final class Extents {

    private final BitSet goesOn;
    private int[] starts = {};
    private int[] ends = {};
    private int start;
    private int end;

    private Extents(BitSet goesOn, int from) {
      this.goesOn = goesOn;
      end = from;
    }

    private void moveTo(int first, int count) {
      if (starts.length < count) {
        starts = new int[count];
        ends = new int[count];
      }
      for (int row = 0; row < count; row++) {
        if (first + row == end) {
          start = end;
          end = goesOn.get(start + 1) ? goesOn.nextClearBit(start + 1) : start + 1;
        }
        starts[row] = start;
        ends[row] = end;
      }
    }

    int start(int row) {
      return starts[row];
    }

    int end(int row) {
      return ends[row];
    }
  }

  WindowCursor(
      WindowRows rows, WindowRows.Stretch stretch, List<WindowFunction> functions, Execution run) {
    this.rows = rows;
    this.stretch = stretch;
    reader = rows.pages().newReader();
    evaluation = run.newEvaluation();
    memory = run.newShare();
    partitions = new Extents(rows.samePartition(), stretch.from());
    peers = new Extents(rows.peers(), stretch.from());
    end = stretch.from();
    this.functions = functions.stream().map(function -> function.start(this)).toList();
  }

  @Override
  public @Nullable Batch next() {
    if (end == stretch.to()) {
      memory.close();
      return null;
    }
    evaluation.checkGuard();
    first = end;
    batch = rowsFrom(first, stretch.to());
    end = first + batch.size();
    partitions.moveTo(first, batch.size());
    peers.moveTo(first, batch.size());
    Batch result = batch;
    for (Supplier<Vector> function : functions) {
      result = result.with(function.get());
    }
    return result;
  }

  /** As many of the rows from one position up to another as lie in one page. */
  Batch rowsFrom(int from, int to) {
    int page = rows.pages().pageAt(from);
    int start = rows.pages().start(page);
    return reader
        .page(page)
        .slice(from - start, Math.min(to, rows.pages().start(page + 1)) - start);
  }

  /** The first position in this one's page. */
  int pageStart(int position) {
    return rows.pages().start(rows.pages().pageAt(position));
  }

  /** One column's cells at any positions. */
  Vector cells(int column, int[] positions) {
    return reader.cells(column, positions);
  }

  /** An expression's values for the current batch. */
  Vector values(BatchScalar expression) {
    return expression.values(batch(), evaluation);
  }

  Batch batch() {
    return requireNonNull(batch);
  }

  int size() {
    return end - first;
  }

  /** That of a row of the current batch. */
  int position(int row) {
    return first + row;
  }

  Extents partitions() {
    return partitions;
  }

  Extents peers() {
    return peers;
  }

  WindowRows.Stretch stretch() {
    return stretch;
  }

  Evaluation evaluation() {
    return evaluation;
  }

  QueryMemory.Share memory() {
    return memory;
  }
}
