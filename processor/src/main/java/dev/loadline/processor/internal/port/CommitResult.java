package dev.loadline.processor.internal.port;

/** How a commit to the journal ended. Anything but {@link Committed} ends the claim. */
public sealed interface CommitResult {

  /** The records are durable. {@code nextOffset} is one more than the last one's offset. */
  record Committed(long nextOffset) implements CommitResult {}

  /** Another owner has claimed the segment. */
  record Fenced() implements CommitResult {}

  /** The commit may or may not have happened. The next claim learns which from the journal. */
  record Unknown(Exception cause) implements CommitResult {}
}
