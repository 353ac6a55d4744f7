package dev.loadline.processor.command;

/** What a command does. Sources, channels and triggers see only the first four. */
public enum OperationType {
  /** Fetches the topics and upserts their rows by key. */
  LOAD,
  /** Does all the unloading and then all the loading, in one transaction. */
  REPLACE,
  /** Removes the rows that the channels' unload conditions select. */
  UNLOAD,
  /** Fetches nothing, and runs the triggers that the topics would fire. */
  REBUILD,
  /** Derives everything again from a point in the journal, with today's triggers. */
  REPLAY,
  /** Puts rows back as they were at a point in the journal. */
  RESTORE,
  /** Stops a watch from sending commands. */
  PAUSE,
  /** Lets a paused watch go on. */
  RESUME,
  /** Freezes the rows that have the scope's values, in all tables. */
  SEAL,
  /** Lifts those seals, and derives their rows again. */
  UNSEAL;

  /** Whether it reads sources. */
  public boolean fetches() {
    return this == LOAD || this == REPLACE;
  }

  /** Whether it removes the rows that unload conditions select. */
  public boolean unloads() {
    return this == UNLOAD || this == REPLACE;
  }
}
