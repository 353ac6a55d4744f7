package dev.loadline.processor.internal.port;

/** One record of a segment's journal. Offsets rise, with gaps. */
@SuppressWarnings("ArrayRecordComponent")
public record JournalRecord(long offset, byte[] bytes) {}
