package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.internal.ingest.split.BatchSink;
import dev.loadline.processor.internal.ingest.split.DiscardedRecords;
import dev.loadline.processor.internal.ingest.split.Rereadable;
import dev.loadline.processor.internal.ingest.split.SourceBatch;
import dev.loadline.processor.source.FieldUse;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;

/** Reads a source again for the text of records that were rejected once it was gone. */
final class WrittenRows extends DiscardedRecords implements BatchSink {
  private final NavigableSet<Integer> wanted;
  private final List<String> fields;
  private final RejectList rejects;
  private int next;

  private WrittenRows(
      RecordCounts.Source source, NavigableSet<Integer> wanted, RejectList rejects) {
    this.wanted = wanted;
    this.rejects = rejects;
    fields = source.header.fields();
    next = source.firstRecord;
  }

  /** Does nothing if the source cannot be read again. */
  static void fill(RecordCounts.Source source, NavigableSet<Integer> records, RejectList rejects) {
    if (source.header.lookAhead() instanceof Rereadable again) {
      try {
        again.readInto(new WrittenRows(source, records, rejects));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Override
  public FieldUse use(int field) {
    return FieldUse.ANY;
  }

  @Override
  public WorkerPool workerPool() {
    return WorkerPool.ALONE;
  }

  @Override
  public Runnable prepare(SourceBatch batch) {
    return () -> {
      int[] numbers = batch.numbersFrom(next);
      for (int record : wanted.subSet(next, next + batch.count())) {
        int row = Arrays.binarySearch(numbers, record);
        if (row >= 0) {
          rejects.setRow(record, () -> batch.written(row, fields));
        }
      }
      next += batch.count();
    };
  }
}
