package dev.loadline.processor.internal.port.memory;

import dev.loadline.processor.internal.port.CommitResult;
import dev.loadline.processor.internal.port.Journal;
import dev.loadline.processor.internal.port.JournalClaim;
import dev.loadline.processor.internal.port.JournalRecord;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.port.PublishedOutcome;
import dev.loadline.processor.internal.port.SchemaLog;
import dev.loadline.processor.internal.port.StreamIdentity;
import dev.loadline.processor.internal.port.VoteLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** A journal that fences as Kafka's does, and like it leaves a gap in offsets after each commit. */
public final class MemoryJournal implements Journal {

  /** The votes are kept as the log of a segment that does not exist. */
  private static final int VOTES = -1;

  private final StreamIdentity identity;
  private final Map<Integer, Log> logs = new HashMap<>();
  private final List<PublishedOutcome> published = new ArrayList<>();

  private final SchemaLog schemas = new MemorySchemaLog();
  private final VoteLog votes = new MemoryVotes();

  public MemoryJournal(String name) {
    identity = new StreamIdentity("memory", name);
  }

  @Override
  public synchronized JournalClaim claim(int segment) {
    Log log = logOf(segment);
    return new Claim(log, ++log.epoch);
  }

  @Override
  public VoteLog votes() {
    return votes;
  }

  @Override
  public SchemaLog schemas() {
    return schemas;
  }

  @Override
  public StreamIdentity identity() {
    return identity;
  }

  @Override
  public synchronized JournalTail follow(int segment, long fromOffset) {
    requireReadable(logOf(segment), fromOffset);
    return new Tail(logOf(segment), fromOffset);
  }

  @Override
  public synchronized long oldest(int segment) {
    return logOf(segment).start;
  }

  @Override
  public synchronized void trim(int segment, long beforeOffset) {
    Log log = logOf(segment);
    log.start = Math.max(log.start, beforeOffset);
    log.records.headMap(log.start).clear();
  }

  public synchronized List<JournalRecord> records(int segment) {
    return List.copyOf(logOf(segment).records.values());
  }

  /** The outcomes of all segments in the order of their commits, less the first {@code seen}. */
  public synchronized List<PublishedOutcome> outcomesAfter(int seen) {
    return List.copyOf(published.subList(seen, published.size()));
  }

  public static JournalClaim.Reader readerOf(List<JournalRecord> records) {
    return new Cursor(records.iterator());
  }

  private synchronized Log logOf(int segment) {
    return logs.computeIfAbsent(segment, key -> new Log());
  }

  private synchronized List<JournalRecord> recordsFrom(Log log, long offset) {
    requireReadable(log, offset);
    return List.copyOf(log.records.tailMap(offset).values());
  }

  private synchronized Optional<JournalRecord> firstFrom(Log log, long offset) {
    requireReadable(log, offset);
    return Optional.ofNullable(log.records.ceilingEntry(offset)).map(Map.Entry::getValue);
  }

  private static void requireReadable(Log log, long offset) {
    if (offset > log.end) {
      throw new IllegalStateException(
          "The journal ends at offset %s, before %s.".formatted(log.end, offset));
    }
    if (offset < log.start) {
      throw new IllegalStateException(
          "The journal starts at offset %s, after %s.".formatted(log.start, offset));
    }
  }

  private synchronized CommitResult append(
      Claim claim, Log log, List<byte[]> records, List<PublishedOutcome> outcomes) {
    if (claim.epoch != claim.log.epoch) {
      return new CommitResult.Fenced();
    }
    records.forEach(bytes -> log.records.put(log.end, new JournalRecord(log.end++, bytes)));
    published.addAll(outcomes);
    return new CommitResult.Committed(log.end++);
  }

  private final class MemoryVotes implements VoteLog {
    @Override
    public JournalTail follow(long fromOffset) {
      return MemoryJournal.this.follow(VOTES, fromOffset);
    }

    @Override
    public long oldest() {
      return MemoryJournal.this.oldest(VOTES);
    }

    @Override
    public void trim(long beforeOffset) {
      MemoryJournal.this.trim(VOTES, beforeOffset);
    }
  }

  private static final class Log {
    final NavigableMap<Long, JournalRecord> records = new TreeMap<>();
    long start;
    long end;
    long epoch;
  }

  private final class Claim implements JournalClaim {

    private final Log log;
    private final long epoch;

    Claim(Log log, long epoch) {
      this.log = log;
      this.epoch = epoch;
    }

    @Override
    public StreamIdentity identity() {
      return identity;
    }

    @Override
    public Reader read(long fromOffset) {
      return readerOf(recordsFrom(log, fromOffset));
    }

    @Override
    public CommitResult commit(Records records, List<PublishedOutcome> outcomes) {
      List<byte[]> sent = new ArrayList<>();
      records.sendTo(sent::add);
      if (sent.isEmpty() || sent.stream().anyMatch(bytes -> bytes.length > MAX_RECORD_BYTES)) {
        throw new IllegalArgumentException(
            "A commit needs at least one record, and none may pass "
                + MAX_RECORD_BYTES
                + " bytes.");
      }
      return append(this, log, sent, outcomes);
    }

    @Override
    public CommitResult vote(Records records) {
      List<byte[]> sent = new ArrayList<>();
      records.sendTo(sent::add);
      return append(this, logOf(VOTES), sent, List.of());
    }

    @Override
    public void close() {}
  }

  /** Nothing arrives while a single-threaded test waits, so it never waits. */
  private final class Tail implements JournalTail {

    private final Log log;
    private long offset;

    Tail(Log log, long offset) {
      this.log = log;
      this.offset = offset;
    }

    @Override
    public boolean isReady() {
      return hasNext();
    }

    @Override
    public boolean hasNext() {
      return firstFrom(log, offset).isPresent();
    }

    @Override
    public JournalRecord next() {
      JournalRecord record = firstFrom(log, offset).orElseThrow();
      offset = record.offset() + 1;
      return record;
    }

    @Override
    public long lag() {
      synchronized (MemoryJournal.this) {
        return hasNext() ? log.end - offset : 0;
      }
    }

    @Override
    public void await(Duration limit) {}

    @Override
    public void wakeUp() {}

    @Override
    public void close() {}
  }

  private record Cursor(Iterator<JournalRecord> records) implements JournalClaim.Reader {

    @Override
    public boolean hasNext() {
      return records.hasNext();
    }

    @Override
    public JournalRecord next() {
      return records.next();
    }

    @Override
    public void close() {}
  }
}
