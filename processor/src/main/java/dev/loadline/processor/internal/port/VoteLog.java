package dev.loadline.processor.internal.port;

/**
 * The one ordered list in which a dataset's segments agree on joint commands. They append to it
 * through {@link JournalClaim#vote}. A dataset with one segment has none. Thread-safe.
 */
public interface VoteLog {

  JournalTail follow(long fromOffset);

  /** The offset before which records have been trimmed; 0 if none have. */
  long oldest();

  void trim(long beforeOffset);
}
