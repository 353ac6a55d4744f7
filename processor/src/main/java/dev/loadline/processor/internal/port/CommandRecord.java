package dev.loadline.processor.internal.port;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import org.jspecify.annotations.Nullable;

/** The payload of an event on the command stream: whatever a producer sent. */
@SuppressWarnings("ArrayRecordComponent")
public record CommandRecord(StreamPosition position, byte @Nullable [] value) {}
