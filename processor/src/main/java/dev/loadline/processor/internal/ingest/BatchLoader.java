package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.expression.BadRow;
import dev.loadline.processor.internal.expression.RowErrors;
import dev.loadline.processor.internal.ingest.split.BatchSink;
import dev.loadline.processor.internal.ingest.split.SourceBatch;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes one source's batches through the topic's channels and into the sorters. A record's rows
 * wait until every channel has passed it, so that a rejected record reaches no table.
 *
 * <p>A batch is prepared on any thread, with parsers that are frozen. If one of its records would
 * teach them a column's spelling, the batch is passed again in its turn: that record alone with the
 * live parsers, and those around it with frozen ones.
 */
final class BatchLoader implements BatchSink {

  private static final int LEFT_OUT = -1;

  /** A slice, and what each channel has made of it. */
  private record Passed(RecordSlice slice, List<ChannelRows> channels, RowErrors errors) {}

  private final TopicFetch fetch;
  private final RecordCounts recordCounts;
  private final RecordCounts.Source source;
  private final List<ChannelStage> stages;
  private final List<TableInput> inputs;
  private final @Nullable PreviewListener listener;
  private final boolean seesEachRecord;
  private final boolean numbersRecords;

  /** There is an input for each stage. */
  BatchLoader(
      TopicFetch fetch,
      RecordCounts.Source source,
      List<ChannelStage> stages,
      List<TableInput> inputs,
      @Nullable PreviewListener listener) {
    this.fetch = fetch;
    this.source = source;
    this.stages = stages;
    this.inputs = inputs;
    this.listener = listener;
    recordCounts = fetch.recordCounts();
    boolean callsJava = false;
    for (ChannelStage stage : stages) {
      callsJava |= stage.callsJava();
    }
    numbersRecords = stages.stream().anyMatch(stage -> stage.columns().numbersRecords());
    seesEachRecord = callsJava || listener != null;
  }

  @Override
  public WorkerPool workerPool() {
    return fetch.workerPool();
  }

  @Override
  public Runnable prepare(SourceBatch batch) {
    if (numbersRecords) {
      return () -> {
        batch.follow(source.read());
        settle(batch);
      };
    }
    try {
      Passed passed = pass(RecordSlice.frozen(batch, 0, batch.size()));
      return () -> new Turn(batch).take(passed);
    } catch (UnsettledRecord e) {
      return () -> settle(batch);
    }
  }

  private void settle(SourceBatch batch) {
    Turn turn = new Turn(batch);
    int from = 0;
    int to = batch.size();
    while (from < batch.size()) {
      Passed passed;
      try {
        passed =
            pass(from == to ? RecordSlice.live(batch, from) : RecordSlice.frozen(batch, from, to));
      } catch (UnsettledRecord e) {
        to = e.row();
        continue;
      }
      turn.take(passed);
      from += passed.slice.size();
      to = batch.size();
    }
  }

  private Passed pass(RecordSlice slice) {
    List<ChannelRows> channels = new ArrayList<>(stages.size());
    RowErrors errors = new RowErrors();
    for (ChannelStage stage : stages) {
      RowErrors earlier = errors;
      errors = new RowErrors();
      errors.addAll(earlier);
      channels.add(stage.pass(slice, errors));
    }
    return new Passed(slice, channels, errors);
  }

  /** The taking of one batch, slice after slice, on the fetch's thread. */
  private final class Turn {

    private final SourceBatch batch;
    private final int first;

    /** For each row, its record's number in the load, or {@link #LEFT_OUT}. */
    private final int[] numbers;

    private int rejectsGiven;

    Turn(SourceBatch batch) {
      fetch.requireRunning();
      this.batch = batch;
      first = recordCounts.nextRecords(batch.count());
      numbers = batch.numbersFrom(first);
    }

    void take(Passed passed) {
      int from = passed.slice.from();
      int size = passed.slice.size();
      int[] shown = new int[stages.size()];
      for (int at = next(passed, 0); at >= 0 && at < size; at = next(passed, at + 1)) {
        fetch.requireRunning();
        giveRejectsBefore(from + at);
        if (judge(passed, at) && listener != null && !show(listener, passed, at, shown)) {
          recordCounts.endAfter(numbers[from + at]);
          Arrays.fill(numbers, from + at + 1, from + size, LEFT_OUT);
          store(passed);
          throw new CancellationException("The preview has seen enough.");
        }
      }
      giveRejectsBefore(from + size);
      store(passed);
    }

    /** The next record that needs a look of its own. */
    private int next(Passed passed, int from) {
      return seesEachRecord ? from : passed.errors.next(from);
    }

    /** Says whether every channel passes the record. */
    private boolean judge(Passed passed, int at) {
      int row = passed.slice.from() + at;
      for (ChannelRows channel : passed.channels) {
        RuntimeException error = channel.errorOf(at);
        if (error instanceof LoadException failure) {
          LoadError placed = source.name.locate(failure.errors().getFirst(), batch.line(row));
          throw fetch.failed(new LoadException(placed));
        }
        if (error instanceof BadRow bad) {
          reject(
              numbers[row],
              batch.line(row),
              bad.error(),
              () -> batch.written(row, source.header.fields()));
          numbers[row] = LEFT_OUT;
          return false;
        }
      }
      return true;
    }

    /** Says whether the listener wants more. {@code shown} has each channel's next row. */
    private boolean show(PreviewListener viewer, Passed passed, int at, int[] shown) {
      for (int channel = 0; channel < shown.length; channel++) {
        TableRows rows = passed.channels.get(channel).rows();
        for (;
            shown[channel] < rows.size() && rows.origin(shown[channel]) <= at;
            shown[channel]++) {
          if (rows.origin(shown[channel]) == at) {
            viewer.row(stages.get(channel).table(), rows.batch(), shown[channel]);
            if (viewer.hasEnded()) {
              return false;
            }
          }
        }
      }
      return true;
    }

    private void store(Passed passed) {
      RecordSlice slice = passed.slice;
      boolean[] hasRows = new boolean[slice.size()];
      Map<TableInput, TableRows> byTable = new LinkedHashMap<>();
      for (int channel = 0; channel < stages.size(); channel++) {
        TableRows rows = passed.channels.get(channel).rows();
        for (int row = 0; row < rows.size(); row++) {
          hasRows[rows.origin(row)] = true;
        }
        inputs.get(channel).noteAbsent(stages.get(channel).columns(), slice, rows, numbers);
        byTable.merge(inputs.get(channel), rows, TableRows::interleave);
      }
      boolean sharesTables = byTable.size() < stages.size();
      for (int channel = 0; sharesTables && channel < stages.size(); channel++) {
        TableRows rows = passed.channels.get(channel).rows();
        inputs.get(channel).noteNulls(stages.get(channel).columns(), slice, rows, numbers);
      }
      int filtered = 0;
      for (int at = 0; at < hasRows.length; at++) {
        filtered += hasRows[at] || numbers[slice.from() + at] == LEFT_OUT ? 0 : 1;
      }
      source.filtered += filtered;
      byTable.forEach((input, rows) -> input.add(slice, rows, numbers));
    }

    private void giveRejectsBefore(int row) {
      List<SourceBatch.Reject> rejects = batch.rejects();
      while (rejectsGiven < rejects.size() && rejects.get(rejectsGiven).beforeRow() <= row) {
        SourceBatch.Reject reject = rejects.get(rejectsGiven);
        String reason = reject.reason();
        String sentence = Character.toUpperCase(reason.charAt(0)) + reason.substring(1);
        reject(
            first + reject.beforeRow() + rejectsGiven++,
            batch.line(reject),
            LoadError.of(ErrorCode.BAD_ROW, sentence.replaceFirst("\\.?$", ".")),
            reject::written);
      }
    }

    private void reject(int record, long line, LoadError error, Supplier<@Nullable String> row) {
      try {
        recordCounts.reject(record, line, error, row);
      } catch (LoadException tooMany) {
        throw fetch.failed(tooMany);
      }
    }
  }
}
