package dev.loadline.processor.internal.vote;

import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.CommitReader;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.port.JournalRecord;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.port.VoteLog;
import dev.loadline.store.internal.layer.Scratch;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Where in the vote log the rows lie that one segment has sent to one addressee. */
public final class Parcel {

  /** The addressee of the coordinator's rows for reference tables. */
  public static final int TO_ALL = -1;

  /** Small rows are kept as they come by, which spares their readers a Kafka client each. */
  private static final int MOST_KEPT_BYTES = 64 * 1024;

  private final int sender;
  private final int addressee;
  private final long firstOffset;
  private final List<JournalRecord> kept = new ArrayList<>();
  private long bytes;

  Parcel(int sender, int addressee, long firstOffset) {
    this.sender = sender;
    this.addressee = addressee;
    this.firstOffset = firstOffset;
  }

  void add(JournalRecord record) {
    bytes += record.bytes().length;
    if (bytes <= MOST_KEPT_BYTES) {
      kept.add(record);
    } else {
      kept.clear();
    }
  }

  long firstOffset() {
    return firstOffset;
  }

  /** The commit that was sent. Its rows go to the scratch. */
  public Commit read(VoteLog log, long firstEntry, Scratch scratch) {
    JournalPosition start = new JournalPosition(firstOffset, 0, firstEntry);
    if (!kept.isEmpty()) {
      return new CommitReader(kept.iterator(), start).next(scratch);
    }
    try (JournalTail tail = log.follow(firstOffset)) {
      Iterator<JournalRecord> own =
          Stream.generate(
                  () -> tail.hasNext() ? Optional.of(tail.next()) : Optional.<JournalRecord>empty())
              .takeWhile(Optional::isPresent)
              .flatMap(record -> ownIn(record.orElseThrow()).stream())
              .iterator();
      return new CommitReader(own, start).next(scratch);
    }
  }

  private Optional<JournalRecord> ownIn(JournalRecord record) {
    return VoteCodec.rowsIn(record.bytes())
        .filter(rows -> rows.sender() == sender && rows.addressee() == addressee)
        .map(rows -> new JournalRecord(record.offset(), rows.bytes()));
  }
}
