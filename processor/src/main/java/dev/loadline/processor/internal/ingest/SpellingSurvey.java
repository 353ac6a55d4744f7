package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.internal.ingest.split.DiscardedRecords;
import dev.loadline.processor.source.FieldUse;
import dev.loadline.processor.source.LookAhead;
import dev.loadline.store.internal.text.CellParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Optional;

/** Shows each parser the cells of its field, so that it learns their spelling. Keeps nothing. */
final class SpellingSurvey extends DiscardedRecords {

  private final CellParser[][] parsersByField;
  private long recordsLeft;

  SpellingSurvey(int fields) {
    parsersByField = new CellParser[fields][0];
  }

  void add(int field, CellParser parser) {
    int count = parsersByField[field].length;
    parsersByField[field] = Arrays.copyOf(parsersByField[field], count + 1);
    parsersByField[field][count] = parser;
  }

  CellParser[] parsersOf(int field) {
    return parsersByField[field];
  }

  /** Reads at most so many records, and says whether the source ended before that. */
  boolean read(LookAhead source, long records) {
    recordsLeft = records;
    try {
      source.readInto(this);
      return true;
    } catch (Enough enough) {
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public FieldUse use(int field) {
    return Arrays.stream(parsersByField[field]).allMatch(CellParser::isSettled)
        ? new FieldUse(false, false, Optional.empty())
        : FieldUse.ANY;
  }

  @Override
  public void text(int field, char[] chars, int offset, int length, boolean quoted) {
    for (CellParser parser : parsersByField[field]) {
      parser.learn(chars, offset, length);
    }
  }

  @Override
  public void endRecord(long line) {
    if (--recordsLeft == 0) {
      throw new Enough();
    }
  }

  private static final class Enough extends RuntimeException {

    private static final long serialVersionUID = 1;

    Enough() {
      super(null, null, false, false);
    }
  }
}
