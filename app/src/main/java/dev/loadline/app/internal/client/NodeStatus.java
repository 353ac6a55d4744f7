package dev.loadline.app.internal.client;

import dev.loadline.processor.internal.operation.Activity.Progress;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A node's account of itself. */
public record NodeStatus(
    String dataset, String bootstrapServers, boolean embeddedBroker, List<Segment> segments) {

  /** One segment. Its token is null until it has been claimed. */
  public record Segment(
      long segment,
      String state,
      @Nullable String token,
      long lag,
      @Nullable String fault,
      @Nullable Progress running) {}

  /** The operations that are under way, in the segments' order. */
  public List<Progress> running() {
    return segments.stream().map(Segment::running).filter(Objects::nonNull).toList();
  }

  /** A sentence for each segment that has a fault. */
  public List<String> faults() {
    return segments.stream()
        .filter(segment -> segment.fault() != null)
        .map(segment -> "Segment " + segment.segment() + " has a fault: " + segment.fault())
        .toList();
  }
}
