package dev.loadline.it.simulation;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What can go wrong, and where. One that names no point can strike at any. */
enum SimulatedFault {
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
      FaultPoint.BEFORE_CLAIM,
      FaultPoint.AFTER_CLAIM,
      FaultPoint.READING_JOURNAL,
      FaultPoint.READING_COMMANDS,
      FaultPoint.FLUSHING,
      FaultPoint.BEFORE_TOKEN,
      FaultPoint.AFTER_TOKEN),
  OUT_OF_MEMORY(FaultPoint.FETCHING, FaultPoint.IN_TRIGGER, FaultPoint.UPLOADING),
  /** The result is unknown, and the commit never happens. */
  COMMIT_LOST(FaultPoint.BEFORE_COMMIT),
  /** The result is unknown, and the commit reaches the journal some steps later. */
  COMMIT_DELAYED(FaultPoint.BEFORE_COMMIT),
  /** The result is unknown, and the commit has happened. */
  COMMIT_UNCONFIRMED(FaultPoint.AFTER_COMMIT);

  @SuppressWarnings("ImmutableEnumChecker")
  private final Set<FaultPoint> points;

  SimulatedFault(FaultPoint... points) {
    this.points = Set.of(points.length == 0 ? FaultPoint.values() : points);
  }

  boolean isCrash() {
    return this == KILL || this == POWER_CUT || this == DISK_LOST;
  }

  static List<SimulatedFault> possibleAt(FaultPoint point) {
    return Stream.of(values()).filter(fault -> fault.points.contains(point)).toList();
  }
}
