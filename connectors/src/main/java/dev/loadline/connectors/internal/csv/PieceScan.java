package dev.loadline.connectors.internal.csv;

import dev.loadline.connectors.internal.files.MalformedFileException;
import dev.loadline.processor.internal.ingest.split.SourceBatch;
import dev.loadline.store.internal.bytes.ByteSink;
import java.nio.charset.StandardCharsets;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The records of one piece, as far as its rows are whole and well formed. */
final class PieceScan {

  /** About so many cells wait, to be given a column at a time while they are in the cache. */
  private static final int WAITING_CELLS = 1024;

  /** A row that is part of the footer, unless an ordinary row follows. */
  record Held(CsvCells cells, long line, String written) {}

  private final RowRules rules;
  private final int[] fieldsRead;
  private final RowScanner rows;
  private final SourceBatch batch;
  private final Deque<Held> footer;
  private final long[] waiting;
  private int waitingRows;
  private @Nullable MalformedFileException fault;

  /**
   * @param footer has the rows that are held before the piece, and is left with those after it
   * @param batch empty, and over the scanner's text
   */
  PieceScan(
      RowScanner rows, RowRules rules, int[] fieldsRead, Deque<Held> footer, SourceBatch batch) {
    this.rows = rows;
    this.rules = rules;
    this.fieldsRead = fieldsRead;
    this.footer = footer;
    this.batch = batch;
    waiting = new long[WAITING_CELLS + 8 * rules.fields()];
    try {
      while (rows.next()) {
        take(rows.cells());
      }
    } catch (MalformedFileException e) {
      fault = e;
    }
    giveWaiting();
  }

  SourceBatch batch() {
    return batch;
  }

  /** It has stopped after the last whole row. */
  RowScanner rows() {
    return rows;
  }

  /** What keeps the rest of the file from being read. */
  @Nullable MalformedFileException fault() {
    return fault;
  }

  /** Whether it leaves no fault and no held row, whose lines would have to be right. */
  boolean endsCleanly() {
    return fault == null && footer.isEmpty();
  }

  private void take(CsvCells row) {
    if (row.isBlank(rules.fields() == 1)) {
      return;
    }
    if (rules.mayBeFooter(row) || rules.isNoteUnder(footer, row)) {
      footer.add(new Held(row.copyTo(new ByteSink(64)), rows.line(), rows.written()));
      release(TotalsLabel.LONGEST_FOOTER);
    } else {
      release(0);
      give(row, rows.line(), rows.rowStart(), rows.rowEnd());
    }
  }

  private void release(int kept) {
    while (footer.size() > kept) {
      Held row = footer.remove();
      if (rules.isRule(row.cells())) {
        batch.reject(
            row.line(),
            "it looks like a drawn line, so remove it, or quote its cells",
            row.written());
      } else {
        byte[] written = row.written().getBytes(StandardCharsets.UTF_8);
        int from = rows.text().size();
        rows.text().put(written, 0, written.length);
        give(row.cells().copyTo(rows.text()), row.line(), from, from + written.length);
      }
    }
  }

  private void give(CsvCells row, long line, int from, int to) {
    String reason = rules.faultOf(row, line);
    if (reason == null) {
      row.copyTo(waiting, waitingRows++ * rules.fields(), rules.fields());
      batch.endRecord(line, from, to);
      if ((waitingRows + 1) * rules.fields() > waiting.length) {
        giveWaiting();
      }
    } else {
      batch.reject(
          line, reason, new String(rows.text().array(), from, to - from, StandardCharsets.UTF_8));
    }
  }

  private void giveWaiting() {
    for (int field : fieldsRead) {
      batch
          .column(field)
          .spans(batch.size() - waitingRows, batch.size(), waiting, field, rules.fields());
    }
    waitingRows = 0;
  }
}
