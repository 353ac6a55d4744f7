package dev.loadline.processor.internal.journal;

import dev.loadline.processor.internal.port.JournalRecord;
import java.io.DataInputStream;
import java.io.IOException;

/** Lets a reader begin at any commit, though it knows only that commit's offset. */
public final class Boundary {
  private Boundary() {}

  /** The place just before a commit, from the first of its records. */
  public static Place before(JournalRecord first) {
    Frame frame = Frame.decode(first);
    long entry =
        Fields.decode(
            frame.payload(), frame.commits() ? Boundary::nextEntry : Boundary::firstEntry);
    return new Place(first.offset(), frame.number(), entry);
  }

  private static long firstEntry(DataInputStream entry) throws IOException {
    entry.skipNBytes(1);
    return entry.readLong();
  }

  private static long nextEntry(DataInputStream mark) throws IOException {
    Fields.readText(mark);
    Fields.readIdentity(mark);
    Fields.readTime(mark);
    return mark.readLong();
  }
}
