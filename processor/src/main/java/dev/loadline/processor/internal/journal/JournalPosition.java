package dev.loadline.processor.internal.journal;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * How far into its journal a segment is, always just after a commit.
 *
 * @param offset where the next record stands, or a little before
 * @param record the next record's number
 * @param entry the next entry's number
 */
public record JournalPosition(long offset, long record, long entry) {

  public static final JournalPosition START = new JournalPosition(0, 0, 0);

  public void write(DataOutputStream out) throws IOException {
    out.writeLong(offset);
    out.writeLong(record);
    out.writeLong(entry);
  }

  public static JournalPosition read(DataInputStream in) throws IOException {
    return new JournalPosition(in.readLong(), in.readLong(), in.readLong());
  }
}
