package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.internal.expression.ParsedColumn;
import dev.loadline.processor.internal.expression.RowErrors;
import dev.loadline.processor.internal.ingest.split.SourceBatch;
import dev.loadline.store.internal.text.CellParser;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Consecutive rows of a source's batch, which pass through the channels together. Positions count
 * from its first. A column that several channels read alike is parsed once.
 */
final class RecordSlice {

  private final SourceBatch batch;
  private final int from;
  private final int to;
  private final boolean live;
  private final Map<CellParser, Parsed> parsed = new HashMap<>();

  private record Parsed(ColumnReader reader, ParsedColumn column) {}

  private RecordSlice(SourceBatch batch, int from, int to, boolean live) {
    this.batch = batch;
    this.from = from;
    this.to = to;
    this.live = live;
  }

  /** For any thread. Parsing it may throw an {@link UnsettledRecord}. */
  static RecordSlice frozen(SourceBatch batch, int from, int to) {
    return new RecordSlice(batch, from, to, false);
  }

  /** One record in its turn, from which the parsers learn. */
  static RecordSlice live(SourceBatch batch, int row) {
    return new RecordSlice(batch, row, row + 1, true);
  }

  SourceBatch batch() {
    return batch;
  }

  int from() {
    return from;
  }

  int size() {
    return to - from;
  }

  /** The records that their source gives as deletions. */
  BitSet deletions() {
    return batch.deletions(from, to);
  }

  boolean isLive() {
    return live;
  }

  /** As {@link ColumnReader#read}. */
  ParsedColumn read(ColumnReader reader, RowErrors bad) {
    Parsed known = parsed.get(reader.parser());
    if (known == null || !known.reader.equals(reader)) {
      known = new Parsed(reader, reader.read(this, bad));
      parsed.put(reader.parser(), known);
    }
    return known.column;
  }
}
