package dev.loadline.processor.internal.projection;

import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.CommitReader;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.Migration;
import dev.loadline.processor.internal.journal.Restatement;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.projection.OperationEnded;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.view.View;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads one segment's journal as change events. It holds one commit at a time, in a scratch.
 *
 * <p>Rows are read with the newest catalog that it knows. That suits any older entry, since ids
 * never change, and those under a retired id are {@linkplain Migration recoded}. The entry itself
 * says whether a table published then.
 */
public final class ChangeReader implements AutoCloseable {
  /** How many commits {@link #next} reads before it gives its caller a turn. */
  private static final int MOST_SILENT_COMMITS = 16;

  private final int segment;
  private final JournalTail tail;
  private final CommitReader commits;
  private final Supplier<Scratch> scratches;
  private final Queue<JournalEntry> entries = new ArrayDeque<>();
  private Catalog catalog;
  private ResumePoint bookmark;
  private long sequence;
  private Instant commitTime = Instant.EPOCH;
  private @Nullable Scratch scratch;
  private @Nullable OperationEvents open;

  /** Where the reader will stand once the open operation has ended. */
  private JournalPosition afterOpen;

  /**
   * Takes over the tail, which must start at the bookmark's commit.
   *
   * @param catalog at least as new as the bookmark's
   */
  public ChangeReader(
      int segment,
      JournalTail tail,
      ResumePoint from,
      Catalog catalog,
      Supplier<Scratch> scratches) {
    this.segment = segment;
    this.tail = tail;
    this.commits = new CommitReader(tail, from.commit());
    this.scratches = scratches;
    this.catalog = catalog;
    this.bookmark = from;
    this.sequence = from.sequence();
    this.afterOpen = from.commit();
  }

  /** Before anything else, restates the rows of a store that has folded so many entries. */
  void beginWith(View store, long foldedEntries, Instant time) {
    scratch = scratches.get();
    var rows = Restatement.ofAll(catalog, store, scratch);
    open =
        OperationEvents.restating(segment, tokenAt(foldedEntries), time, rows, catalog)
            .orElse(null);
  }

  /**
   * The next event. Empty says that none is at hand, but not that the journal has ended: that is
   * when the tail's {@code hasNext} is false too. It waits only for the rest of a commit.
   */
  public Optional<ChangeEvent> next() {
    int read = 0;
    while (open == null) {
      if (!entries.isEmpty()) {
        take(entries.remove());
      } else if (read++ < MOST_SILENT_COMMITS && tail.isReady()) {
        readCommit();
      } else {
        closeScratch();
        return Optional.empty();
      }
    }
    ChangeEvent event = open.next(++sequence);
    if (event instanceof OperationEnded) {
      ChangeToken token = event.operation().token();
      bookmark = new ResumePoint(token, afterOpen, sequence, token);
      open = null;
    }
    return Optional.of(event);
  }

  /** After the last operation that has ended, and any entries behind it that publish nothing. */
  public ResumePoint bookmark() {
    return bookmark;
  }

  @Override
  public void close() {
    try (tail) {
      closeScratch();
    }
  }

  private void readCommit() {
    closeScratch();
    scratch = scratches.get();
    afterOpen = commits.place();
    Commit commit = commits.next(scratch);
    commitTime = commit.time();
    entries.addAll(commit.entries());
  }

  private void take(JournalEntry entry) {
    if (entry instanceof JournalEntry.SchemaChange change
        && change.schema().version() > catalog.schemaVersion()) {
      catalog = change.schema().catalog();
    }
    if (entries.isEmpty()) {
      afterOpen = commits.place();
    }
    ChangeToken token = tokenAt(entry.sequence() + 1);
    if (!bookmark.token().covers(token)) {
      open = eventsOf(entry, token).orElse(null);
      if (open == null) {
        bookmark = new ResumePoint(token, afterOpen, sequence, bookmark.published());
      }
    }
  }

  private Optional<OperationEvents> eventsOf(JournalEntry entry, ChangeToken token) {
    return switch (entry) {
      case JournalEntry.Answer answer ->
          OperationEvents.of(segment, token, answer, catalog, Objects.requireNonNull(scratch));
      case JournalEntry.SchemaChange change ->
          OperationEvents.restating(
              segment,
              token,
              commitTime,
              new Migration(catalog, Objects.requireNonNull(scratch)).present(change.restated()),
              catalog);
    };
  }

  private ChangeToken tokenAt(long entry) {
    return new ChangeToken(bookmark.token().resets(), entry);
  }

  private void closeScratch() {
    if (scratch != null) {
      scratch.close();
      scratch = null;
    }
  }
}
