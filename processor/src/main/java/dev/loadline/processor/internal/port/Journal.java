package dev.loadline.processor.internal.port;

/** A dataset's journal: an ordered list of records for each segment. Thread-safe. */
public interface Journal {

  /** Fences every earlier owner of the segment, and settles any commit that it left open. */
  JournalClaim claim(int segment);

  StreamIdentity identity();

  /** What nodes have declared, which no segment's newest schema is ahead of. */
  SchemaLog schemas();

  /** Only for a dataset with several segments. */
  VoteLog votes();

  /** Follows the segment's committed records from an offset on. It fences nobody. */
  JournalTail follow(int segment, long fromOffset);

  /** The offset before which the segment's records have been trimmed; 0 if none have. */
  long oldest(int segment);

  /** Deletes the segment's records before an offset, which must be the end of a commit. */
  void trim(int segment, long beforeOffset);
}
