package dev.loadline.connectors.internal.kafka;

import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.ChangeToken;
import java.util.Optional;

/** One claim's writing of a segment's events to Kafka, each exactly once. One thread uses it. */
interface SegmentFeed extends AutoCloseable {
  /** That of the last operation which earlier claims began to commit. */
  Optional<ChangeToken> keptToken();

  /** Passes over what earlier claims have committed. */
  void publish(ChangeEvent event);

  /** Commits every operation that has ended. */
  void commitEnded();

  /** Leaves the writer open. */
  @Override
  default void close() {}
}
