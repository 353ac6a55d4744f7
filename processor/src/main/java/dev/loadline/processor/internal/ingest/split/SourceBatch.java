package dev.loadline.processor.internal.ingest.split;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.processor.internal.json.JsonText;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.ByteSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
   * @param written its text, if the source has any
   */
  public record Reject(int beforeRow, long line, String reason, @Nullable String written) {}

  private final SourceColumn[] columns;
  private final List<Reject> rejects = new ArrayList<>();
  private final BitSet deletions = new BitSet(0);
  private ByteSink text;
  private long[] lines;

  /** Where each row lies in the text. Empty for a source that is no text. */
  private long[] spans = {};

  private long shift;
  private int size;
  private int recordsBefore;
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
    this.text = text;
    columns = new SourceColumn[fields];
    Arrays.setAll(columns, field -> new SourceColumn(text, rows));
    lines = new long[rows];
  }

  /** Empties a batch that nobody looks at any more, to be filled over other text. */
  public SourceBatch cleared(ByteSink text) {
    this.text = text;
    for (SourceColumn column : columns) {
      column.clear(text);
    }
    rejects.clear();
    deletions.clear();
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

  /** The same, for a record that was written in this part of the batch's text. */
  public void endRecord(long line, int from, int to) {
    endRecord(line);
    if (spans.length < lines.length) {
      spans = Arrays.copyOf(spans, lines.length);
    }
    spans[size - 1] = Vector.span(from, to);
  }

  /** Makes the row delete what has its key, whatever a channel's conditions say. */
  public void markDeletion(int row) {
    deletions.set(row);
  }

  /** The rows that delete, among these and counted from the first of them. */
  public BitSet deletions(int from, int to) {
    return deletions.get(from, to);
  }

  /** Ends records whose lines follow one another. */
  public void endRecords(int count, long firstLine) {
    for (int i = 0; i < count; i++) {
      endRecord(firstLine + i);
    }
  }

  /** Drops the record that is being built, for a reason such as "it has 3 cells". */
  public void reject(long line, String reason, @Nullable String written) {
    dropCells();
    rejects.add(new Reject(size, line, reason, written));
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

  /** The number of each row's record, where rejected records count too. */
  public int[] numbersFrom(int first) {
    int[] numbers = new int[size];
    int row = 0;
    int number = first;
    for (Reject reject : rejects) {
      while (row < reject.beforeRow()) {
        numbers[row++] = number++;
      }
      number++;
    }
    while (row < size) {
      numbers[row++] = number++;
    }
    return numbers;
  }

  /** Says how many of its source's records came before it, which is known only in its turn. */
  public void follow(int records) {
    recordsBefore = records;
  }

  /** As {@link #numbersFrom}, counted from 1 at the start of its source. */
  public int[] numbersInSource() {
    return numbersFrom(recordsBefore + 1);
  }

  /** The row as it was written or, where the source is no text, its cells as a JSON object. */
  public String written(int row, List<String> fields) {
    if (row < spans.length) {
      return new String(
          text.array(), Vector.start(spans[row]), (int) Vector.length(spans[row]), UTF_8);
    }
    byte[] object =
        JsonText.object(
            json -> {
              for (int field = 0; field < columns.length; field++) {
                byte kind = columns[field].kind(row);
                if (kind != SourceColumn.ABSENT && kind != SourceColumn.UNFIT) {
                  JsonText.field(json, fields.get(field), columns[field].get(row));
                }
              }
            });
    return new String(object, UTF_8);
  }

  public long line(int row) {
    return shift + lines[row];
  }

  public long line(Reject reject) {
    return shift + reject.line();
  }
}
