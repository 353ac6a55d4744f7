package dev.loadline.processor.internal.vote;

import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.port.CommitResult;
import dev.loadline.processor.internal.port.JournalClaim;
import dev.loadline.processor.internal.port.JournalRecord;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.port.VoteLog;
import dev.loadline.store.internal.layer.Scratch;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The vote log as all of a node's segments see it. It has no thread: one of the segments that wait
 * reads for all. Thread-safe.
 */
public final class Votes implements AutoCloseable {

  private static final Logger LOG = LoggerFactory.getLogger(Votes.class);

  /** A wait cannot be woken, so it is short. */
  private static final Duration LONGEST_WAIT = Duration.ofMillis(100);

  private static final int TRIM_EVERY_OFFSETS = 256;

  private final VoteLog log;
  private final int segments;
  private final String stream;

  /** Guards the tail, and is taken before this object's monitor, which guards the rest. */
  private final Lock reading = new ReentrantLock();

  private @Nullable JournalTail tail;
  private VoteCount count;
  private long nextOffset;
  private long trimmedTo;

  public Votes(VoteLog log, int segments, String stream) {
    this.log = log;
    this.segments = segments;
    this.stream = stream;
    count = new VoteCount(segments, stream);
  }

  /**
   * Appends a vote with its rows, all or none.
   *
   * @param parcels the rows, by their addressee
   */
  public CommitResult cast(
      JournalClaim claim,
      int segment,
      long command,
      Vote.Choice choice,
      Map<Integer, ? extends JournalClaim.Records> parcels) {
    return claim.vote(
        sink -> {
          parcels.forEach(
              (to, rows) ->
                  rows.sendTo(
                      bytes ->
                          sink.accept(
                              VoteCodec.write(new VoteCodec.RowsRecord(segment, to, bytes)))));
          sink.accept(VoteCodec.write(new Vote(segment, stream, command, choice)));
        });
  }

  /** Starts again if others have trimmed what it has yet to read, as while it owned no segment. */
  public void skipTrimmed() {
    long oldest = log.oldest();
    reading.lock();
    try {
      if (oldest > nextOffset()) {
        closeTail();
      }
    } finally {
      reading.unlock();
    }
  }

  /** Every record before this offset has been counted. */
  public synchronized long nextOffset() {
    return nextOffset;
  }

  /** The command's ballot, once every record before the offset has been counted. */
  public synchronized Optional<Ballot> ballotOf(long command, long fromOffset) {
    return nextOffset < fromOffset ? Optional.empty() : Optional.of(count.ballotOf(command));
  }

  public synchronized Optional<Ballot.Prepared> lastAgreedPartOf(int segment) {
    return count.lastAgreedPartOf(segment);
  }

  public Commit read(Parcel parcel, long firstEntry, Scratch scratch) {
    return parcel.read(log, firstEntry, scratch);
  }

  /**
   * Counts what is at hand, and waits for more if that leaves {@link #nextOffset} as it was seen.
   */
  public void readOn(long seen, Duration limit) {
    Duration wait = limit.compareTo(LONGEST_WAIT) < 0 ? limit : LONGEST_WAIT;
    if (!reading.tryLock()) {
      awaitReader(seen, wait);
      return;
    }
    try {
      JournalTail records = tail == null ? openTail() : tail;
      countReady(records);
      if (wait.isPositive() && nextOffset() == seen) {
        records.await(wait);
        countReady(records);
      }
    } catch (RuntimeException | Error failure) {
      closeTail();
      throw failure;
    } finally {
      reading.unlock();
    }
  }

  /** Deletes the records that every segment is past, once there are enough of them. */
  public void trim() {
    long before;
    synchronized (this) {
      before = count.neededFrom();
      if (before < trimmedTo + TRIM_EVERY_OFFSETS) {
        return;
      }
      trimmedTo = before;
    }
    try {
      log.trim(before);
    } catch (RuntimeException failure) {
      LOG.warn("The votes could not be trimmed, and take room on Kafka: {}", failure.getMessage());
    }
  }

  @Override
  public void close() {
    reading.lock();
    try {
      closeTail();
    } finally {
      reading.unlock();
    }
  }

  private JournalTail openTail() {
    JournalTail opened = log.follow(log.oldest());
    tail = opened;
    return opened;
  }

  private void countReady(JournalTail records) {
    while (records.isReady()) {
      JournalRecord record = records.next();
      synchronized (this) {
        count.add(record);
        nextOffset = record.offset() + 1;
        notifyAll();
      }
    }
  }

  @SuppressWarnings("WaitNotInLoop") // The loop is the worker's.
  private synchronized void awaitReader(long seen, Duration wait) {
    try {
      if (nextOffset == seen && wait.toMillis() > 0) {
        wait(wait.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void closeTail() {
    try (JournalTail closing = tail) {
      tail = null;
      synchronized (this) {
        count = new VoteCount(segments, stream);
        nextOffset = 0;
      }
    }
  }
}
