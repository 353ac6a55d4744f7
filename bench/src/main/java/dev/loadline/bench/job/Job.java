package dev.loadline.bench.job;

import dev.loadline.bench.data.Shape;
import dev.loadline.bench.report.Result;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** The jobs, in the order in which they run. */
public enum Job {
  LOAD,
  REPLACE,
  UPDATES,
  LATENCY,
  LARGE,
  HISTORY,
  RESTART,
  REBUILD,
  READ,
  SEGMENTS,
  FEED;

  /** The shapes that it runs on unless others are asked for. All on both would take too long. */
  public List<Shape> usualShapes() {
    return this == LOAD || this == REPLACE
        ? List.of(Shape.TRADES, Shape.WIDE)
        : List.of(Shape.TRADES);
  }

  /**
   * Throws unless every contender gave the right answer.
   *
   * @param notes gets the contenders' settings, and what was skipped or recorded
   */
  public List<Result> run(Shape shape, Options options, Consumer<String> notes) throws Exception {
    try (Lab lab = new Lab(this + "-" + shape.name(), shape, options, notes)) {
      return switch (this) {
        case LOAD -> DayJobs.load(lab);
        case REPLACE -> DayJobs.replaceAndUnload(lab);
        case UPDATES -> CommandJobs.updates(lab);
        case LATENCY -> CommandJobs.latency(lab);
        case LARGE -> ScaleJobs.large(lab);
        case HISTORY -> ScaleJobs.history(lab);
        case RESTART -> RecoveryJobs.restart(lab);
        case REBUILD -> RecoveryJobs.rebuild(lab);
        case READ -> ReadJob.run(lab);
        case SEGMENTS -> ScaleJobs.segments(lab);
        case FEED -> FeedJob.run(lab);
      };
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
