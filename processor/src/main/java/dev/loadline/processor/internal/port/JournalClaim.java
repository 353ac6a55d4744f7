package dev.loadline.processor.internal.port;

import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/** The right to append to one segment's journal. One thread uses it. */
public interface JournalClaim extends AutoCloseable {

  /** The largest record that {@link #commit} is given. */
  int MAX_RECORD_BYTES = 256 * 1024;

  StreamIdentity identity();

  /**
   * Reads the committed records from an offset to the journal's true end. Throws if the journal no
   * longer reaches back to the offset, or ends before it.
   */
  Reader read(long fromOffset);

  /** Appends the records and publishes the outcomes: all of them, or none. */
  CommitResult commit(Records records, List<PublishedOutcome> outcomes);

  /**
   * Appends all of the records to the {@link VoteLog}, or none, under the same fence as a commit.
   * Each may be 1 KiB larger than a commit's. The result has the offset just after the last.
   */
  CommitResult vote(Records records);

  @Override
  void close();

  /** Committed records, in order. */
  interface Reader extends Iterator<JournalRecord>, AutoCloseable {
    @Override
    void close();
  }

  /** Records that are made while they are sent, so that a large commit needs little memory. */
  @FunctionalInterface
  interface Records {
    /** An exception from this method abandons the commit, and reaches the caller unchanged. */
    void sendTo(Consumer<byte[]> journal);
  }
}
