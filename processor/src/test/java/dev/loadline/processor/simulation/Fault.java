package dev.loadline.processor.simulation;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What can go wrong, and where. One that names no point can strike at any. */
enum Fault {
  KILL,
  /** A kill that also takes the end of what the stores had not synced. */
  POWER_CUT,
  /** A kill after which the node starts with an empty data folder. */
  DISK_LOST,
  /** The store fails under its worker, until it is opened again. */
  STORE_FAILS,
  /** The worker stands still while another node takes its segment, and then goes on as a zombie. */
  PAUSE,
  OUTAGE(
      Point.BEFORE_CLAIM,
      Point.AFTER_CLAIM,
      Point.READING_JOURNAL,
      Point.READING_COMMANDS,
      Point.FLUSHING,
      Point.BEFORE_TOKEN,
      Point.AFTER_TOKEN),
  OUT_OF_MEMORY(Point.FETCHING, Point.IN_TRIGGER, Point.UPLOADING),
  /** The result is unknown, and the commit never happens. */
  COMMIT_LOST(Point.BEFORE_COMMIT),
  /** The result is unknown, and the commit reaches the journal some steps later. */
  COMMIT_DELAYED(Point.BEFORE_COMMIT),
  /** The result is unknown, and the commit has happened. */
  COMMIT_UNCONFIRMED(Point.AFTER_COMMIT);

  @SuppressWarnings("ImmutableEnumChecker")
  private final Set<Point> points;

  Fault(Point... points) {
    this.points = Set.of(points.length == 0 ? Point.values() : points);
  }

  boolean isCrash() {
    return this == KILL || this == POWER_CUT || this == DISK_LOST;
  }

  static List<Fault> possibleAt(Point point) {
    return Stream.of(values()).filter(fault -> fault.points.contains(point)).toList();
  }
}
