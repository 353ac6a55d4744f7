package dev.loadline.processor.internal.ingest.split;

import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.ByteSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Consecutive records as their source has them, with a column of cells for each field. Each record
 * is a row, except those that the source rejects. One thread builds it, and then hands it on.
 */
public final class SourceBatch {

  /**
   * A record that the source could not split into cells.
   *
   * @param beforeRow how many rows come before it
   * @param line without the batch's shift
   */
  public record Reject(int beforeRow, long line, String reason) {}

  private final SourceColumn[] columns;
  private final List<Reject> rejects = new ArrayList<>();
  private long[] lines;
  private long shift;
  private int size;
  private boolean absentIsNull;

  /** An empty batch, with room for so many rows before it has to grow. */
  public SourceBatch(int fields, int rows) {
    this(fields, rows, new byte[0], 0);
  }

  /** The same, over text that cells may point into. Copied text is put after its length. */
  public SourceBatch(int fields, int rows, byte[] utf8, int length) {
    this(fields, rows, new ByteSink(utf8, length));
  }

  /** The same, over text to which the source appends too. */
  public SourceBatch(int fields, int rows, ByteSink text) {
    columns = new SourceColumn[fields];
    Arrays.setAll(columns, field -> new SourceColumn(text, rows));
    lines = new long[rows];
  }

  /** Empties a batch that nobody looks at any more, to be filled over other text. */
  public SourceBatch cleared(ByteSink text) {
    for (SourceColumn column : columns) {
      column.clear(text);
    }
    rejects.clear();
    shift = 0;
    size = 0;
    return this;
  }

  public int fields() {
    return columns.length;
  }

  public SourceColumn column(int field) {
    return columns[field];
  }

  /** Gives a field typed cells, from the first row on. The vector may be kept until the sort. */
  public void setValues(int field, Vector values) {
    columns[field].setValues(values);
  }

  /** Gives a field strings from the first row on, which are read as quoted text is. */
  public void setTexts(int field, Vector strings) {
    columns[field].setTexts(strings);
  }

  /** How many rows it has, which is also the row of the record that is being built. */
  public int size() {
    return size;
  }

  /** How many records it has, rejected ones included. */
  public int count() {
    return size + rejects.size();
  }

  /** Ends the record that began at this line. */
  public void endRecord(long line) {
    if (size == lines.length) {
      lines = Arrays.copyOf(lines, Math.max(16, 2 * size));
    }
    lines[size++] = line;
  }

  /** Ends records whose lines follow one another. */
  public void endRecords(int count, long firstLine) {
    for (int i = 0; i < count; i++) {
      endRecord(firstLine + i);
    }
  }

  /** Drops the record that is being built, for a reason such as "it has 3 cells". */
  public void reject(long line, String reason) {
    dropCells();
    rejects.add(new Reject(size, line, reason));
  }

  /** Forgets the cells of the record that is being built. */
  public void dropCells() {
    for (SourceColumn column : columns) {
      column.absent(size);
    }
  }

  /** Adds to the line of each record, for a split that did not know where it began. */
  public void shiftLines(long by) {
    shift += by;
  }

  /**
   * Says that the source may write a null by leaving its field out, which clears a stored value.
   */
  public void takeAbsentAsNull() {
    absentIsNull = true;
  }

  public boolean absentIsNull() {
    return absentIsNull;
  }

  public List<Reject> rejects() {
    return rejects;
  }

  public long line(int row) {
    return shift + lines[row];
  }

  public long line(Reject reject) {
    return shift + reject.line();
  }
}
