package dev.loadline.processor.internal.follow.log;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.source.Source;
import java.time.Duration;
import java.util.Optional;

/**
 * A source that never ends: records in partitions, each at an offset. A later record replaces an
 * earlier one with the same key.
 */
public interface LogSource extends Source {

  /** The Kafka topic's name. */
  String logName();

  /** Whether the records that are there before the first load are passed over. */
  boolean startsAtEnd();

  /** The least time between two loads, unless the first has left records behind. */
  Duration minInterval();

  /**
   * What the log holds now. Empty if there is no such log.
   *
   * @throws LoadException if that cannot be found out
   */
  Optional<LogExtent> extent();

  /** What stands for a file's name in outcomes, where offsets stand for lines. */
  default String nameOf(int partition) {
    return logName() + ", partition " + partition;
  }

  /** The record that the error is about, if it is one of this log's. */
  default Optional<StreamPosition> positionOf(LoadError error) {
    String file = error.file();
    Long offset = error.line();
    if (file == null || offset == null || !file.matches(".* [0-9]{1,9}")) {
      return Optional.empty();
    }
    int partition = Integer.parseInt(file.substring(file.lastIndexOf(' ') + 1));
    return file.equals(nameOf(partition))
        ? Optional.of(new StreamPosition(partition, offset))
        : Optional.empty();
  }
}
