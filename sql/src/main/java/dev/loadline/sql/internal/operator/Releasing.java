package dev.loadline.sql.internal.operator;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A part that drops its cursor at the end, and so whatever that refers to. */
final class Releasing implements Batches {

  private final AtomicInteger unread;
  private final Runnable release;
  private @Nullable Batches rest;

  private Releasing(Batches part, AtomicInteger unread, Runnable release) {
    this.rest = part;
    this.unread = unread;
    this.release = release;
  }

  /** The same parts. The action runs once all have been read to their ends. */
  static List<Batches> after(List<Batches> parts, Runnable release) {
    AtomicInteger unread = new AtomicInteger(parts.size());
    if (parts.isEmpty()) {
      release.run();
    }
    return parts.stream().<Batches>map(part -> new Releasing(part, unread, release)).toList();
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = rest == null ? null : rest.next();
    if (batch == null && rest != null) {
      rest = null;
      if (unread.decrementAndGet() == 0) {
        release.run();
      }
    }
    return batch;
  }
}
