package dev.loadline.processor.internal.projection;

import dev.loadline.checkpoint.internal.stream.EventStream;
import dev.loadline.checkpoint.internal.stream.TrackedEvent;
import dev.loadline.processor.internal.journal.JournalException;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.projection.StoredToken.Owed;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.projection.RowChanged;
import dev.loadline.store.Row;
import dev.loadline.store.internal.batch.BatchRow;
import dev.loadline.store.internal.block.RowCodec;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.view.View;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;
import org.jspecify.annotations.Nullable;

/**
 * One claim's change events. Only an operation's last event carries a new token, so a checkpoint
 * never falls inside an operation.
 */
final class ChangeEventStream implements EventStream {
  /** How long a claim waits for a commit that is under way. */
  static final Duration VIEW_PATIENCE = Duration.ofMinutes(1);

  /** Past this, bookmarks are left out, and a checkpoint may store an earlier one than it could. */
  private static final int MOST_BOOKMARKS = 10_000;

  private final StoredToken from;
  private final boolean keepsRows;
  private final JournalTail tail;
  private final ChangeReader reader;

  /** The bookmarks that were passed and not yet stored, by their tokens' entries. */
  private final NavigableMap<Long, ResumePoint> passed = new TreeMap<>();

  private ResumePoint last;

  ChangeEventStream(
      String name, int segment, StoredToken from, boolean keepsRows, FeedPorts ports) {
    this.from = from;
    this.keepsRows = keepsRows;
    try (SegmentView view = ports.loader().view(segment, VIEW_PATIENCE)) {
      last = from.owed() == Owed.ROWS ? from.bookmark().readingAt(placeOf(view)) : from.bookmark();
      requireKept(name, segment, last.commit(), ports);
      tail = ports.journal().follow(segment, last.commit().offset());
      reader = new ChangeReader(segment, tail, last, view.catalog(), ports.scratches());
      try {
        switch (from.owed()) {
          case ROWS ->
              reader.beginWith(view.snapshot(), last.commit().entry(), ports.clock().wall());
          // A journal's first entry is a schema, and so changes no row.
          case EMPTY -> reader.beginWith(View.EMPTY, 1, ports.clock().wall());
          case NOTHING -> {}
        }
      } catch (RuntimeException | Error e) {
        reader.close();
        throw e;
      }
    }
  }

  static JournalPosition placeOf(SegmentView view) {
    return SegmentStore.foldedIn(view.snapshot())
        .map(FoldPosition::place)
        .orElse(JournalPosition.START);
  }

  @Override
  public Optional<TrackedEvent> next() {
    Optional<ChangeEvent> event = reader.next();
    if (!reader.bookmark().token().equals(last.token())) {
      last = reader.bookmark();
      if (passed.size() == MOST_BOOKMARKS) {
        passed.pollLastEntry();
      }
      passed.put(last.token().entries(), last);
    }
    return event.map(this::tracked);
  }

  @Override
  public ChangeToken position() {
    return last.token();
  }

  /** Takes the newest bookmark that the token covers, and drops those before it. */
  Optional<ResumePoint> takeBookmark(ChangeToken token) {
    Optional<ResumePoint> newest =
        Optional.ofNullable(passed.floorEntry(token.entries())).map(Map.Entry::getValue);
    passed.headMap(token.entries(), true).clear();
    return newest;
  }

  @Override
  public long lag() {
    return tail.lag();
  }

  @Override
  public void await(Duration limit) {
    if (!tail.isReady()) {
      tail.await(limit);
    }
  }

  @Override
  public void wakeUp() {
    tail.wakeUp();
  }

  @Override
  public void close() {
    reader.close();
  }

  private TrackedEvent tracked(ChangeEvent event) {
    TrackingToken token = from.show(last.token(), event.operation().token().entries());
    return new TrackedEvent(
        ChangeMessages.message(
            keepsRows && event instanceof RowChanged change ? detached(change) : event),
        token);
  }

  /** See {@link KeepsNoRows}. */
  private static RowChanged detached(RowChanged change) {
    return new RowChanged(
        change.operation(),
        change.sequence(),
        change.order(),
        change.table(),
        change.kind(),
        detached(change.before()),
        detached(change.after()),
        change.topic(),
        change.trigger());
  }

  private static @Nullable Row detached(@Nullable Row row) {
    if (!(row instanceof BatchRow own)) {
      return row;
    }
    ByteSink cells = new ByteSink(16 * own.batch().width());
    return own.table()
        .row(RowCodec.toEntry(own.batch(), own.place(), own.table().keySize(), cells));
  }

  private static void requireKept(
      String name, int segment, JournalPosition place, FeedPorts ports) {
    long oldest = ports.journal().oldest(segment);
    if (place.offset() < oldest) {
      throw new JournalException(
          "The projection needs the journal from offset %s, but that has been trimmed before %s. Nothing was skipped. Start it from the current rows with: loadline reset %s --rows"
              .formatted(place.offset(), oldest, name));
    }
  }
}
