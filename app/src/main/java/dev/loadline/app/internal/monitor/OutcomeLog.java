package dev.loadline.app.internal.monitor;

import dev.loadline.app.internal.output.OutcomeReport;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.operation.LogContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * One line for each outcome. Inline rows that load well come by the thousand, so they are detail.
 */
final class OutcomeLog {

  private static final Logger LOG = LoggerFactory.getLogger(OutcomeLog.class);
  private static final long ROUTINE_MILLIS = 50;

  private OutcomeLog() {}

  static void write(Outcome outcome) {
    Level level = isRoutine(outcome) ? Level.DEBUG : Level.INFO;
    if (LOG.isEnabledForLevel(level)) {
      try (var unused = new LogContext(outcome.segment(), outcome.id())) {
        LOG.atLevel(level).log("{}{}", OutcomeReport.headline(outcome), cause(outcome));
      }
    }
  }

  private static boolean isRoutine(Outcome outcome) {
    return outcome.status() == Outcome.Status.OK
        && !outcome.sources().isEmpty()
        && outcome.sources().stream().allMatch(source -> source.file() == null)
        && outcome.steps().stream().mapToLong(Outcome.Step::millis).sum() < ROUTINE_MILLIS;
  }

  private static String cause(Outcome outcome) {
    if (!outcome.failed()) {
      return outcome.diff() == null ? "" : "  A dry run, which changed nothing.";
    }
    LoadError first = outcome.errors().getFirst();
    return "  " + first.code() + ": " + first.message();
  }
}
