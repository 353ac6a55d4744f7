package dev.loadline.processor.command;

/** Why a command failed, or a row was rejected. Later releases may add codes. */
public enum ErrorCode {
  /** The record is not JSON, or not a command. */
  BAD_COMMAND,
  UNKNOWN_TOPIC,
  /** A scope key is unknown, or its value does not fit. */
  BAD_SCOPE,
  /** The command would touch more than it names, and does not say {@code all}. */
  TOO_WIDE,
  /** The replace would remove rows that it does not reload. */
  UNSAFE_REPLACE,
  /** A committed command had the same id and another body. */
  ID_REUSED,
  /** The segments did not come to the same result for a command that concerns them all. */
  SEGMENTS_DISAGREE,
  /** The order of topics and triggers cannot be met. */
  BAD_PLAN,
  NO_FILES,
  /** A source has no rows, and the replace does not say {@code allowEmpty}. */
  EMPTY_SOURCE,
  /** The topic's {@code require} is not met. */
  INCOMPLETE,
  /** The topic's {@code expect} is not met, or a replace would leave less than a tenth. */
  UNEXPECTED_SIZE,
  /** A source could not be read. */
  SOURCE_FAILED,
  /** A source's columns do not fit the table. */
  BAD_HEADER,
  /** A row is malformed as a whole. */
  BAD_ROW,
  BAD_VALUE,
  /** A value can be read in two ways, and neither an option nor its column settles which. */
  AMBIGUOUS_VALUE,
  DUPLICATE_KEY,
  /**
   * A row contradicts the scope, its file's path or its segment, or has the key of a row outside
   * the scope.
   */
  OUT_OF_SCOPE,
  /** A calculator, filter, publisher or unload condition threw. */
  CHANNEL_FAILED,
  TRIGGER_FAILED,
  TRIGGER_TIMED_OUT,
  /** An assertion found rows. */
  ASSERTION_FAILED,
  /** A replay or a restore names a point that is unknown, in the future, or out of reach. */
  BAD_POINT,
  /** The command would change rows that are sealed. */
  SEALED,
  /** The command's scope has changed since its {@code ifUnchangedSince}. */
  CONFLICT,
  UNKNOWN_WATCH,
  /** The command's watch was paused before the command ran. */
  WATCH_PAUSED,
  /**
   * A watch's {@code deadline} has passed, and a delivery is still incomplete. Nothing was read.
   */
  DEADLINE_MISSED,
  /** An operator told the node to skip the command. */
  SKIPPED,
  /** An operator cancelled the command while it ran or waited. */
  CANCELLED,
  /** The command needs more memory than the node has. */
  OUT_OF_MEMORY,
  /** A code from a later release than the one that reads the outcome. */
  OTHER
}
