package dev.loadline.processor.projection;

import java.util.Optional;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;

/**
 * A projection's handler that stores each operation's token with its own data. When that data is
 * lost, or is put back to before the projection's token, the projection starts from the current
 * rows again.
 */
@FunctionalInterface
public interface KeepsToken {
  /**
   * The token of the last operation that the data holds, if any. It is asked for at each claim,
   * before {@code onSegmentClaimed}. If this throws, the claim is tried again and no release
   * follows.
   */
  Optional<ChangeToken> keptToken(Segment segment);
}
