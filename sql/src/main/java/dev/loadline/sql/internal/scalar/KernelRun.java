package dev.loadline.sql.internal.scalar;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.batch.Batch;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One expression's evaluation on one batch. */
final class KernelRun {

  private static final int FREE_BYTES = 64 << 20;
  private static final int MOST_GROWTH = 8;

  private final Batch inputs;
  private final Map<Integer, Encoding> read;
  private final Evaluation evaluation;
  private boolean @Nullable [] deferred;
  private long mostBytes;

  /** The expression reads these of the columns. */
  KernelRun(Batch inputs, Map<Integer, Encoding> read, Evaluation evaluation) {
    this.read = read;
    this.inputs = inputs;
    this.evaluation = evaluation;
  }

  /** For a part of the expression that reads no column. */
  KernelRun ofOneRow() {
    return new KernelRun(new Batch(1, inputs.width(), inputs::column, null), read, evaluation);
  }

  Batch inputs() {
    return inputs;
  }

  Encoding encodingOf(int column) {
    return requireNonNull(read.get(column));
  }

  int size() {
    return inputs.size();
  }

  Evaluation evaluation() {
    return evaluation;
  }

  /** Stops a vector that has grown to so many bytes, before it takes the heap. */
  void requireRoom(int bytes) {
    if (bytes > FREE_BYTES && mostBytes == 0) {
      mostBytes = 1 + MOST_GROWTH * read.keySet().stream().mapToLong(this::bytesOf).sum();
    }
    if (bytes > FREE_BYTES && bytes > mostBytes) {
      throw new StatementException(
          "It makes too much text: over 64 MB for some thousands of rows, and many times what it reads. Make less for each row.");
    }
  }

  private long bytesOf(int column) {
    return inputs.column(column).spannedBytes();
  }

  /** Leaves the row to the whole expression's {@link Scalar}. */
  void defer(int row) {
    if (deferred == null) {
      deferred = new boolean[size()];
    }
    deferred[row] = true;
  }

  /** Null while no row is deferred. */
  boolean @Nullable [] deferred() {
    return deferred;
  }
}
