package dev.loadline.processor.internal.loader;

/** A read needs a segment that is not serving. It gets this, and never a shorter result. */
public final class SegmentUnavailableException extends RuntimeException {

  private static final long serialVersionUID = 1;

  SegmentUnavailableException(int segment, String why) {
    super("Segment " + segment + " cannot be read: " + why);
  }
}
