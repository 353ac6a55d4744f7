package dev.loadline.processor.projection;

/** Opens an operation. If it has {@link PublishedOperation#restated} tables, empty them now. */
public record OperationBegan(PublishedOperation operation, long sequence) implements ChangeEvent {}
