package dev.loadline.processor.internal.journal;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.command.Outcome;
import java.util.OptionalLong;

/**
 * The answers that an import wrote: the old history, and then its own rows. They answer nothing on
 * this dataset's command stream, so their token is the start, and their positions count from 1 in a
 * partition that no Kafka topic has. They come before every point.
 */
public final class ImportedAnswers {

  public static final int PARTITION = 9999;

  private ImportedAnswers() {}

  /** Its place among them; empty for any other answer. */
  public static OptionalLong numberOf(Outcome outcome) {
    StreamPosition position = StreamPosition.parse(outcome.position());
    return position.partition() == PARTITION
        ? OptionalLong.of(position.offset())
        : OptionalLong.empty();
  }
}
