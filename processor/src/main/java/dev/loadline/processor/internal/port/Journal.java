package dev.loadline.processor.internal.port;

/** A dataset's journal: an ordered list of records for each segment. */
@FunctionalInterface
public interface Journal {

  /** Fences every earlier owner of the segment, and settles any commit that it left open. */
  JournalClaim claim(int segment);
}
