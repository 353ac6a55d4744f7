package dev.loadline.processor.dataset;

import java.util.List;

/** An application's own order of topics, in place of {@code orderTopicAfterTopic}. */
@FunctionalInterface
public interface TopicBatches {

  /**
   * Splits the requested topics into batches, each of which loads after the one before it and after
   * the triggers that are then ready. Every topic must be in exactly one.
   */
  List<List<String>> split(List<String> requestedTopics);
}
