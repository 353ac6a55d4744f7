package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.scalar.BatchScalar;
import dev.loadline.sql.internal.scalar.Evaluation;
import dev.loadline.sql.internal.scalar.RowSelection;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A part whose every row is worked on by itself. The rows before one that fails come first, so that
 * neither a LIMIT nor the choice among failures depends on where batches end.
 */
abstract class RowwiseCursor implements Batches {
  private final Batches input;
  private final Evaluation evaluation;
  private final Deque<Batch> halves = new ArrayDeque<>(0);
  private @Nullable RuntimeException failure;

  /** How many of the current batch's rows come before the first that failed. */
  private int sound;

  RowwiseCursor(Batches input, Execution run) {
    this.input = input;
    evaluation = run.newEvaluation();
  }

  /** What becomes of the batch's {@link #sound} rows. */
  abstract Batch apply(Batch batch);

  /** The expression's values, of which those of the rows that are still sound mean something. */
  final Vector evaluate(BatchScalar scalar, Batch batch) {
    BatchScalar.Results results = scalar.evaluate(batch, RowSelection.all(sound), evaluation);
    if (!results.failures().isEmpty()) {
      sound = results.failures().firstKey();
      failure = results.firstFailure();
    }
    return results.values();
  }

  final int sound() {
    return sound;
  }

  @Override
  public final @Nullable Batch next() {
    while (failure == null) {
      Batch batch = halves.isEmpty() ? input.next() : halves.pop();
      if (batch == null) {
        return null;
      }
      sound = batch.size();
      try {
        Batch result = apply(batch);
        if (result.size() > 0) {
          return result;
        }
      } catch (StatementException tooMuchText) {
        if (batch.size() == 1) {
          throw tooMuchText;
        }
        failure = null;
        halves.push(batch.slice(batch.size() / 2, batch.size()));
        halves.push(batch.slice(0, batch.size() / 2));
      }
    }
    throw failure;
  }
}
