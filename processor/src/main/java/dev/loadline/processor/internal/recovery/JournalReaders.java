package dev.loadline.processor.internal.recovery;

import java.util.OptionalLong;

/** Those who read the journal at their own pace, and from whom trimming must take nothing. */
@FunctionalInterface
public interface JournalReaders {

  JournalReaders NONE = segment -> OptionalLong.of(Long.MAX_VALUE);

  /** The lowest offset that one of them has stored for the segment; empty if that is unknown. */
  OptionalLong slowest(int segment);
}
