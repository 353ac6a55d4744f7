package dev.loadline.processor.internal.follow.log;

import dev.loadline.checkpoint.internal.stream.StreamToken;

/**
 * The records that a log holds.
 *
 * @param id differs for a later log of the same name
 * @param end stops short of any open transaction
 */
public record LogExtent(String id, StreamToken start, StreamToken end) {}
