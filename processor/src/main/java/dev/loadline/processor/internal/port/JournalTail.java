package dev.loadline.processor.internal.port;

import java.time.Duration;
import java.util.Iterator;

/**
 * One segment's committed records, as they come. It throws if records were lost or the journal's
 * identity changes. Only {@link #wakeUp} may be called from another thread.
 */
public interface JournalTail extends Iterator<JournalRecord>, AutoCloseable {

  /** Whether a record is at hand. Never waits. If so, the rest of its commit is durable too. */
  boolean isReady();

  /**
   * Whether a record stands before the journal's end as last seen, which is no earlier than the end
   * when the tail was opened. It waits for that record, and throws if it does not come.
   */
  @Override
  boolean hasNext();

  /** How many offsets lie between the records returned and the journal's end, as last seen. */
  long lag();

  /** Waits until a record may be at hand, {@link #wakeUp} is called, or the limit passes. */
  void await(Duration limit);

  /** Ends the current {@link #await}, or else the next one. */
  void wakeUp();

  @Override
  void close();
}
