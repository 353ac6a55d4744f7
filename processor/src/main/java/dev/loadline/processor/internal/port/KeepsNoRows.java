package dev.loadline.processor.internal.port;

/**
 * A projection's handler that soon lets go of each row, so that rows can stay in their batches. Any
 * other gets copies, since a row that it kept would keep its whole batch in memory.
 */
public interface KeepsNoRows {}
