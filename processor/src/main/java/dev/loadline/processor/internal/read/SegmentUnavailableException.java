package dev.loadline.processor.internal.read;

/** A read needs a segment that is not serving. It gets this, and never a shorter result. */
public final class SegmentUnavailableException extends IllegalStateException {

  private static final long serialVersionUID = 1;

  private final boolean lostDuringRead;

  public SegmentUnavailableException(int segment, String why) {
    this("Segment " + segment + " cannot be read: " + why, false);
  }

  private SegmentUnavailableException(String message, boolean lostDuringRead) {
    super(message);
    this.lostDuringRead = lostDuringRead;
  }

  public static SegmentUnavailableException lostDuringRead(int segment, String why) {
    return new SegmentUnavailableException(
        "Segment %s was lost during the read: %s. Read again.".formatted(segment, why), true);
  }

  /** The segments that the read has used lack a joint command that this one has. */
  public static SegmentUnavailableException aheadOfRead(int segment) {
    return new SegmentUnavailableException(
        "A command for all segments was committed before this read came to segment %s, and a read never sees a part of one. Read again."
            .formatted(segment),
        true);
  }

  /** Whether the read had begun, so that a new one may well find the segment elsewhere. */
  public boolean wasLostDuringRead() {
    return lostDuringRead;
  }
}
