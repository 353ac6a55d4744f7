package dev.loadline.processor.internal.port;

import java.util.List;

/** A dataset's short list of declarations, which is never trimmed. Thread-safe. */
public interface SchemaLog {
  /** The records from an offset to the end, which is past every append that has returned. */
  List<JournalRecord> readFrom(long offset);

  /** Returns once the record is durable. */
  void append(byte[] record);
}
