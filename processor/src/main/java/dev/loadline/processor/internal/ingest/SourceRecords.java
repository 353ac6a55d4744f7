package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.internal.ingest.split.BatchSink;
import dev.loadline.processor.internal.ingest.split.SourceBatch;
import dev.loadline.processor.internal.ingest.split.SourceColumn;
import dev.loadline.processor.internal.ingest.split.Split;
import dev.loadline.processor.internal.ingest.split.SplitQueue;
import dev.loadline.processor.source.FieldUse;
import dev.loadline.processor.source.Records;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Takes one source's records: in whole batches, or cell by cell into batches that it builds. */
final class SourceRecords implements Records, BatchSink {

  /** Batches start small, so that a slow source hears early of a failure. */
  private static final int FIRST_ROWS = 256;

  private static final int FIRST_ROOM = 10;
  private static final int MOST_ROWS = 4096;
  private static final int MOST_BYTES = 512 << 10;
  private static final int BYTES_PER_CELL = 16;

  private static final Set<Class<?>> IMMUTABLE =
      Set.of(
          String.class,
          Character.class,
          Boolean.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigInteger.class,
          BigDecimal.class,
          UUID.class);

  private final TopicFetch fetch;
  private final RecordCounts.Source source;
  private final BatchLoader loader;
  private final FieldUses uses;
  private final @Nullable SourceParsers lookingAhead;
  private final int fields;
  private final SplitQueue queue;
  private SourceBatch batch;
  private int mostRows = FIRST_ROWS;
  private long bytes;
  private long lastLine;
  private boolean isInRecord;

  /** Whether the record that is being built must be taken before the source goes on. */
  private boolean cannotWait;

  private boolean ended;

  /** What lost a batch. It is thrown again, in case the source has caught it. */
  private @Nullable RuntimeException lost;

  /** {@code lookingAhead} is null if the records can be read only once. */
  SourceRecords(
      TopicFetch fetch,
      RecordCounts.Source source,
      BatchLoader loader,
      int fields,
      FieldUses uses,
      @Nullable SourceParsers lookingAhead) {
    this.fetch = fetch;
    this.source = source;
    this.loader = loader;
    this.fields = fields;
    this.uses = uses;
    this.lookingAhead = lookingAhead;
    queue = new SplitQueue(loader);
    batch = new SourceBatch(fields, FIRST_ROOM);
  }

  @Override
  public FieldUse use(int field) {
    return uses.of(field);
  }

  @Override
  public void unfit(int field, String problem) {
    cell(field, 0).unfit(batch.size(), problem);
  }

  @Override
  public void text(int field, char[] chars, int offset, int length, boolean quoted) {
    cell(field, length).text(batch.size(), chars, offset, length, quoted);
    // A look-ahead is promised to run within endRecord, while the source is still open.
    cannotWait |= lookingAhead != null && lookingAhead.mayLookAhead(field, chars, offset, length);
  }

  @Override
  @SuppressWarnings("JavaUtilDate") // It is the source's.
  public void value(int field, @Nullable Object value) {
    // The source may change what it gave, once the record has ended.
    switch (value) {
      case String text -> cell(field, text.length()).value(batch.size(), text);
      case double[] array -> cell(field, 8L * array.length).value(batch.size(), array.clone());
      case List<?> list -> {
        cell(field, 24L * list.size()).value(batch.size(), new ArrayList<>(list));
        list.forEach(element -> waitIfMutable(field, element));
      }
      case CharSequence text -> value(field, text.toString());
      case Date time -> cell(field, 0).value(batch.size(), time.clone());
      case null, default -> {
        cell(field, 0).value(batch.size(), value);
        waitIfMutable(field, value);
      }
    }
  }

  /** An object of just any class, such as an AtomicLong, cannot be copied. */
  private void waitIfMutable(int field, @Nullable Object value) {
    boolean immutable =
        value == null
            || IMMUTABLE.contains(value.getClass())
            || value instanceof Enum
            || value.getClass().getPackageName().equals("java.time");
    cannotWait |= !immutable && use(field).read();
  }

  private SourceColumn cell(int field, long itsBytes) {
    isInRecord = true;
    bytes += itsBytes;
    return batch.column(field);
  }

  @Override
  public void endRecord(long line) {
    requireOpen();
    batch.endRecord(line);
    afterRecord(line);
  }

  @Override
  public void reject(long line, String reason) {
    reject(line, reason, batch.written(batch.size(), source.header.fields()));
  }

  private void reject(long line, String reason, String written) {
    requireOpen();
    batch.reject(line, reason, written);
    afterRecord(line);
  }

  @Override
  public void add(@Nullable Object... values) {
    if (values.length != fields) {
      reject(
          lastLine + 1,
          "it has " + values.length + " values for " + fields + " columns",
          Arrays.toString(values));
      return;
    }
    for (int field = 0; field < fields; field++) {
      value(field, values[field]);
    }
    endRecord(lastLine + 1);
  }

  private void afterRecord(long line) {
    lastLine = line;
    isInRecord = false;
    bytes += (long) BYTES_PER_CELL * fields;
    fetch.recordCounts().countWaiting();
    if (cannotWait || bytes >= MOST_BYTES || batch.count() >= mostRows) {
      mostRows = Math.min(2 * mostRows, MOST_ROWS);
      handOver(cannotWait);
      cannotWait = false;
    }
  }

  @Override
  public WorkerPool workerPool() {
    return loader.workerPool();
  }

  @Override
  public Runnable prepare(SourceBatch whole) {
    Runnable take = loader.prepare(whole);
    return () -> {
      requireOpen();
      try {
        take.run();
      } catch (OutOfMemoryError fault) {
        throw fetch.ranOutOfMemory(fault);
      }
    };
  }

  @Override
  public void note(String text) {
    // What the earlier records showed is told first.
    if (!ended && !isInRecord && !source.notes.contains(text)) {
      handOver(true);
    }
    source.notes.add(text);
  }

  @Override
  public void end(String checksum) {
    end();
    source.checksum = checksum;
  }

  /** Takes the records that still wait. */
  void end() {
    if (!ended) {
      handOver(true);
      ended = true;
    }
  }

  private void handOver(boolean wait) {
    requireOpen();
    try {
      SourceBatch full = batch;
      if (full.count() > 0) {
        batch = new SourceBatch(fields, wait ? FIRST_ROOM : full.size());
        Split split = Split.of(full, bytes);
        bytes = 0;
        queue.add(split);
      }
      if (wait) {
        queue.drain();
      }
    } catch (IOException e) {
      throw lose(new UncheckedIOException(e));
    } catch (RuntimeException e) {
      throw lose(e);
    } catch (OutOfMemoryError fault) {
      queue.cancel();
      throw fetch.ranOutOfMemory(fault);
    }
  }

  private RuntimeException lose(RuntimeException cause) {
    queue.cancel();
    lost = cause;
    return cause;
  }

  /** Whether no batch was lost. */
  boolean isIntact() {
    return lost == null;
  }

  /** Waits for the threads that still work on its batches. */
  void cancel() {
    queue.cancel();
  }

  private void requireOpen() {
    if (ended) {
      throw new IllegalStateException("These records have ended, and take no more.");
    }
    fetch.requireRunning();
    if (lost != null) {
      throw lost;
    }
  }
}
