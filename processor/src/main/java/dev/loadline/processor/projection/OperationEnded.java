package dev.loadline.processor.projection;

/**
 * Closes an operation. From here on, a checkpoint can cover {@link PublishedOperation#token}.
 *
 * @param changes how many {@link RowChanged} events it had
 */
public record OperationEnded(PublishedOperation operation, long sequence, long changes)
    implements ChangeEvent {}
