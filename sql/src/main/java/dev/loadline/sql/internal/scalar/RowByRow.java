package dev.loadline.sql.internal.scalar;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.SameCells;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.codec.KeyHash;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Scalar} on a batch's rows, and finds those whose inputs it has had already. */
final class RowByRow {

  private static final int MOST_SLOTS = 1 << 12;
  private static final long ODD = 0x9E3779B97F4A7C15L;

  private final Scalar scalar;
  private final Evaluation evaluation;
  private final int[] read;
  private final Encoding[] encodings;
  private final Vector[] inputs;
  private final @Nullable Object[] values;

  /** The last row with each hash, plus one. */
  private final int[] slots;

  /** The scalar reads these of the batch's columns, and will be asked about so many rows. */
  RowByRow(Scalar scalar, int[] read, KernelRun run, int rows) {
    this.scalar = scalar;
    this.read = read;
    evaluation = run.evaluation();
    Batch batch = run.inputs();
    encodings = new Encoding[read.length];
    Arrays.setAll(encodings, i -> run.encodingOf(read[i]));
    inputs = new Vector[read.length];
    Arrays.setAll(inputs, i -> batch.column(read[i]));
    values = new Object[batch.width()];
    slots = new int[Math.clamp(4L * Integer.highestOneBit(rows), 1, MOST_SLOTS)];
  }

  /** A row that was asked about before and has the same inputs, or else the row itself. */
  int firstLike(int row) {
    long hash = 0;
    for (Vector input : inputs) {
      long value = input.values()[row];
      hash +=
          input.form().hasBytes()
              ? KeyHash.of(input.bytes(), Vector.start(value), Vector.end(value))
              : value;
      hash = (hash ^ hash >>> 32) * ODD;
    }
    int slot = (int) (hash >>> 40) & (slots.length - 1);
    if (slots[slot] == 0 || !isLike(row, slots[slot] - 1)) {
      slots[slot] = row + 1;
    }
    return slots[slot] - 1;
  }

  @Nullable Object evaluate(int row) {
    for (int i = 0; i < read.length; i++) {
      values[read[i]] = encodings[i].get(inputs[i], row);
    }
    evaluation.startRow();
    return scalar.evaluate(values, evaluation);
  }

  private boolean isLike(int row, int other) {
    for (Vector input : inputs) {
      if (!SameCells.at(input, row, input, other)) {
        return false;
      }
    }
    return true;
  }
}
