package dev.loadline.processor.internal.tracking;

/** What a worker's thread does after a step. */
public enum Progress {
  /** Steps again at once. */
  BUSY,
  /** Waits for work first. */
  IDLE
}
