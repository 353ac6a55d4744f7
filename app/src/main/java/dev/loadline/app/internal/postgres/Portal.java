package dev.loadline.app.internal.postgres;

import dev.loadline.app.internal.query.QueryService;
import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.sql.internal.query.ResultCursor;
import dev.loadline.store.internal.batch.Batch;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A statement with its parameters' values, and as far as it has run. A cursor is one too. */
final class Portal implements AutoCloseable {

  final ParsedStatement parsed;
  final List<@Nullable Object> values;
  private final int[] formats;

  private @Nullable ResultCursor cursor;
  private @Nullable Batch batch;
  private int nextRow;
  private boolean isDone;
  private boolean isSpoilt;

  /** {@code formats} has 1 for binary: none, one for all columns, or one for each. */
  Portal(ParsedStatement parsed, List<@Nullable Object> values, int[] formats) {
    this.parsed = parsed;
    this.values = values;
    this.formats = formats;
  }

  static boolean isBinary(int[] formats, int index) {
    return formats.length > 0 && formats[Math.min(index, formats.length - 1)] == 1;
  }

  boolean isBinary(int column) {
    return isBinary(formats, column);
  }

  boolean isDone() {
    if (isSpoilt) {
      throw Failures.of(
          SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
          "The cursor's query has failed. Run it again.");
    }
    return isDone;
  }

  /**
   * After a failure its rows must not seem to have ended, even once a savepoint has mended the
   * transaction.
   */
  void spoil() {
    close();
    isSpoilt = true;
  }

  /** Takes rows of one batch. */
  interface Sink {
    void rows(Batch batch, int from, int to);
  }

  /** Gives up to so many more rows within a turn, and says how many. */
  long advance(QueryService.Turn turn, Supplier<ResultCursor> start, long most, Sink sink) {
    if (cursor == null) {
      cursor = start.get();
    } else {
      turn.resume(cursor);
    }
    long given = 0;
    while (given < most) {
      if (batch == null || nextRow == batch.size()) {
        batch = cursor.next();
        nextRow = 0;
        if (batch == null) {
          close();
          return given;
        }
      }
      int count = (int) Math.min(most - given, batch.size() - nextRow);
      sink.rows(batch, nextRow, nextRow + count);
      nextRow += count;
      given += count;
    }
    cursor.rest();
    return given;
  }

  @Override
  public void close() {
    if (cursor != null && !isDone) {
      cursor.close();
    }
    batch = null;
    isDone = true;
  }
}
