package dev.loadline.processor.internal.port;

/** An outcome as consumers get it: JSON, keyed by the command's id. */
@SuppressWarnings("ArrayRecordComponent")
public record PublishedOutcome(String id, byte[] json) {}
