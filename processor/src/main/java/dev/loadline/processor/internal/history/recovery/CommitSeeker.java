package dev.loadline.processor.internal.history.recovery;

import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.CommitReader;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.store.internal.layer.Scratch;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads chosen commits of one segment's journal, and is quickest if they come in order. */
public final class CommitSeeker implements AutoCloseable {
  /** Past so much that is not wanted, it is quicker to open the journal anew. */
  private static final long MOST_SKIPPED_RECORDS = 4096;

  private static final long MOST_SKIPPED_BYTES = 1 << 20;

  private final RetainedHistory history;
  private final Supplier<Scratch> scratches;
  private final Runnable onClose;
  private @Nullable JournalTail tail;
  private long nextRecord;

  public CommitSeeker(RetainedHistory history, Supplier<Scratch> scratches, Runnable onClose) {
    this.history = history;
    this.scratches = scratches;
    this.onClose = onClose;
  }

  /** Hands over the commit after the place, with the scratch that holds its rows until then. */
  public JournalPosition read(JournalPosition place, BiConsumer<Commit, Scratch> use) {
    if (Thread.currentThread().isInterrupted()) {
      throw interrupted();
    }
    CommitReader reader = new CommitReader(recordsAt(place), place);
    try (Scratch scratch = scratches.get()) {
      use.accept(reader.next(scratch), scratch);
    }
    nextRecord = reader.place().record();
    return reader.place();
  }

  public static UncheckedIOException interrupted() {
    return new UncheckedIOException(new InterruptedIOException("The read was given up."));
  }

  @Override
  public void close() {
    try (JournalTail last = tail) {
      onClose.run();
    }
  }

  private JournalTail recordsAt(JournalPosition place) {
    JournalTail records = tail;
    if (records != null && place.record() - nextRecord <= MOST_SKIPPED_RECORDS) {
      for (long bytes = 0;
          nextRecord < place.record() && bytes < MOST_SKIPPED_BYTES && records.hasNext();
          nextRecord++) {
        bytes += records.next().bytes().length;
      }
    }
    if (records == null || nextRecord != place.record()) {
      tail = null;
      Optional.ofNullable(records).ifPresent(JournalTail::close);
      records = history.follow(place);
      tail = records;
    }
    return records;
  }
}
