package dev.loadline.it.simulation;

/** Where a worker's step touches the world, and so where a fault can strike it. */
enum FaultPoint {
  BEFORE_CLAIM(40),
  AFTER_CLAIM(40),
  READING_JOURNAL(6),
  READING_COMMANDS(5),
  FETCHING(25),
  IN_TRIGGER(12),
  UPLOADING(10),
  BEFORE_COMMIT(60),
  /** The journal has the commit, and the store has not. */
  AFTER_COMMIT(60),
  AFTER_FOLD(25),
  FLUSHING(20),
  BEFORE_TOKEN(30),
  AFTER_TOKEN(30),
  BETWEEN_STEPS(4);

  /** How often a fault strikes here: higher for the points that are seldom reached. */
  final int perMille;

  FaultPoint(int perMille) {
    this.perMille = perMille;
  }
}
