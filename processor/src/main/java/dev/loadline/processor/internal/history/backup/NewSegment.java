package dev.loadline.processor.internal.history.backup;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.history.recovery.SegmentStores;
import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.CommitWriter;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.JournalException;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.port.CommitResult;
import dev.loadline.processor.internal.port.JournalClaim;
import dev.loadline.processor.internal.segment.LoaderPorts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes an import's entries to one segment's journal. Every run makes the same entries in the same
 * order, so one that follows a kill passes over those that the journal has.
 */
final class NewSegment implements AutoCloseable {

  private static final int MOST_WAITING_BYTES = 256 * 1024;

  private final int number;
  private final LoaderPorts ports;
  private final JournalClaim journal;
  private final SegmentStore store;
  private final List<JournalEntry> waiting = new ArrayList<>();
  private long waitingBytes;
  private JournalPosition place;
  private long nextEntry;

  NewSegment(int number, LoaderPorts ports, SegmentStores stores) {
    this.number = number;
    this.ports = ports;
    journal = ports.journal().claim(number);
    try {
      store = stores.open(number);
      store.catchUp(journal);
    } catch (RuntimeException e) {
      journal.close();
      throw e;
    }
    place = store.place();
  }

  int number() {
    return number;
  }

  SegmentStore store() {
    return store;
  }

  void startAt(long firstEntry) {
    nextEntry = firstEntry;
  }

  /** The function gets the entry's number, and is called only if the journal lacks it. */
  void add(LongFunction<JournalEntry> entry) {
    long sequence = nextEntry++;
    if (sequence >= place.entry()) {
      waiting.add(entry.apply(sequence));
      waitingBytes +=
          waiting.getLast() instanceof JournalEntry.Answer answer ? answer.outcome().length : 0;
    }
    if (waitingBytes > MOST_WAITING_BYTES) {
      commit();
    }
  }

  void commit() {
    if (waiting.isEmpty()) {
      return;
    }
    Commit commit =
        new Commit(
            waiting, StreamToken.START, ports.commands().identity(), ports.clock().trusted());
    CommitWriter records = new CommitWriter(commit, place);
    place =
        switch (journal.commit(records, List.of())) {
          case CommitResult.Committed(long nextOffset) -> records.end(nextOffset);
          case CommitResult.Fenced ignored ->
              throw new JournalException(cutShort("a node has claimed it"));
          case CommitResult.Unknown(Exception cause) ->
              throw new JournalException(cutShort(cause.getMessage()), cause);
        };
    waiting.clear();
    waitingBytes = 0;
  }

  /** The store gets its rows from Kafka, so checking it checks the journal too. */
  void readBack() {
    commit();
    store.catchUp(journal);
  }

  @Override
  public void close() {
    journal.close();
  }

  private String cutShort(@Nullable String why) {
    return "The import could not write to segment %s (%s). Run it again, and it goes on from here."
        .formatted(number, why);
  }
}
