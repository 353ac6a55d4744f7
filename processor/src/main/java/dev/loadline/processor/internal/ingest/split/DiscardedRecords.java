package dev.loadline.processor.internal.ingest.split;

import dev.loadline.processor.source.FieldUse;
import dev.loadline.processor.source.Records;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes the records of a file that is read only to count them. */
public class DiscardedRecords implements Records {

  @Override
  public FieldUse use(int field) {
    return new FieldUse(false, false, Optional.empty());
  }

  @Override
  public void text(int field, char[] chars, int offset, int length, boolean quoted) {}

  @Override
  public void value(int field, @Nullable Object value) {}

  @Override
  public void endRecord(long line) {}

  @Override
  public void reject(long line, String reason) {}

  @Override
  public void add(@Nullable Object... values) {}

  @Override
  public void note(String text) {}

  @Override
  public void end(String checksum) {}
}
