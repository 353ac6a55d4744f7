package dev.loadline.processor.projection;

/**
 * An event of the change feed. Within a segment, each operation comes as an {@link OperationBegan},
 * a {@link RowChanged} for each change in the order in which they happened, and an {@link
 * OperationEnded}. One that a failure cuts short comes again from its beginning.
 */
public sealed interface ChangeEvent permits OperationBegan, RowChanged, OperationEnded {
  PublishedOperation operation();

  /** Counts the events that a projection gets in a segment, from 1 and with no hole. */
  long sequence();
}
