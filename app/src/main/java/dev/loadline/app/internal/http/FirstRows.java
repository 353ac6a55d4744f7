package dev.loadline.app.internal.http;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import org.jspecify.annotations.Nullable;

/** Batches up to a number of rows. */
final class FirstRows implements Batches {
  private final Batches all;
  private long room;
  private boolean isCut;

  FirstRows(Batches all, long limit) {
    this.all = all;
    room = limit;
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = room == 0 ? null : all.next();
    if (batch == null) {
      return null;
    }
    isCut = batch.size() > room;
    Batch first = batch.slice(0, (int) Math.min(room, batch.size()));
    room -= first.size();
    return first;
  }

  /** Once all have been read: whether the limit left rows out. */
  boolean hasMore() {
    return isCut || (room == 0 && all.next() != null);
  }
}
