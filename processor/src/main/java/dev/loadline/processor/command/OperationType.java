package dev.loadline.processor.command;

/** What a command does. */
public enum OperationType {
  /** Fetches the topics and upserts their rows by key. */
  LOAD,
  /** Does all the unloading and then all the loading, in one transaction. */
  REPLACE,
  /** Removes the rows that the channels' unload conditions select. */
  UNLOAD,
  /** Fetches nothing, and runs the triggers that the topics would fire. */
  REBUILD;

  public boolean fetches() {
    return this == LOAD || this == REPLACE;
  }

  public boolean unloads() {
    return this == UNLOAD || this == REPLACE;
  }
}
