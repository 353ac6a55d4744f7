package dev.loadline.processor.command;

/** Why a command failed, or a row was rejected. Later releases may add codes. */
public enum ErrorCode {
  /**
   * The record is not JSON or not a command, or has {@code rows} or {@code files} that nothing
   * would read.
   */
  BAD_COMMAND,
  /** No topic or alias has the name. */
  UNKNOWN_TOPIC,
  /** A scope key is unknown, or a value or a named file does not fit. */
  BAD_SCOPE,
  /** The command would touch more than it names, and does not say {@code all}. */
  TOO_WIDE,
  /** The replace would remove rows that it does not reload. */
  UNSAFE_REPLACE,
  /** A committed command had the same id and another body. */
  ID_REUSED,
  /** The segments did not come to the same result for a command that concerns them all. */
  SEGMENTS_DISAGREE,
  /** Topics and triggers form a cycle, or an application's own batches are wrong. */
  BAD_PLAN,
  /** A topic has no matching file, or a replace would remove a slice for which no file came. */
  NO_FILES,
  /** A source has no rows, and the replace does not say {@code allowEmpty}. */
  EMPTY_SOURCE,
  /** The topic's {@code require} is not met. */
  INCOMPLETE,
  /** The topic's {@code expect} is not met, or a replace would leave less than a tenth. */
  UNEXPECTED_SIZE,
  /** A source could not be read. */
  SOURCE_FAILED,
  /**
   * A source lacks a column, has one twice, or has an extra one under {@code extraColumns: fail}.
   */
  BAD_HEADER,
  /** A bad row: it is malformed as a whole. */
  BAD_ROW,
  /** A bad row: a cell does not fit its type, or is empty where it must not be. */
  BAD_VALUE,
  /**
   * A cell such as {@code 03/04/2026} or {@code 1,234} reads two ways, and neither an option nor
   * its column settles which. {@code maxRejects} does not allow it.
   */
  AMBIGUOUS_VALUE,
  /** A bad row: the topic already gave its key. */
  DUPLICATE_KEY,
  /**
   * A row contradicts the scope, its file's path or its segment, or has the key of a row outside
   * the scope.
   */
  OUT_OF_SCOPE,
  /** A calculator, filter, publisher or unload condition threw. */
  CHANNEL_FAILED,
  /** A trigger threw. */
  TRIGGER_FAILED,
  /** A trigger passed its time limit. */
  TRIGGER_TIMED_OUT,
  /** An assertion found rows. */
  ASSERTION_FAILED,
  /** A replay or a restore names a point that is unknown, in the future, or out of reach. */
  BAD_POINT,
  /** The command would change rows that are sealed. */
  SEALED,
  /** The command's scope has changed since its {@code ifUnchangedSince}. */
  CONFLICT,
  /** No watch has the name. */
  UNKNOWN_WATCH,
  /** The command's watch was paused before the command ran. */
  WATCH_PAUSED,
  /**
   * A watch's {@code deadline} has passed, and a delivery is still incomplete; or a day was not
   * loaded when it was {@code due}. Nothing was read.
   */
  DEADLINE_MISSED,
  /** An operator told the node to skip the command, with {@code loadline run --skip POSITION}. */
  SKIPPED,
  /** An operator cancelled the command while it ran or waited. */
  CANCELLED,
  /** The command used up the heap three times. Split it, or give the node more. */
  OUT_OF_MEMORY,
  /** A code from a later release than the one that reads the outcome. */
  OTHER
}
