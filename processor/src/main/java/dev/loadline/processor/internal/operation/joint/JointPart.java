package dev.loadline.processor.internal.operation.joint;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.operation.Deliveries;
import dev.loadline.processor.internal.operation.OperationResult;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What sets the run of a joint command apart from that of any other.
 *
 * @param time the coordinator's, so that all copies get the same stamps
 */
public record JointPart(Instant time, Deliveries deliveries, boolean coordinates) {

  private static final Step MARK = new Step(Step.Kind.JOINT, "", List.of(), List.of());

  /** The result as this segment gives it. Only the coordinator counts reference rows. */
  public OperationResult share(OperationResult whole, Definition dataset) {
    if (whole.status() == Outcome.Status.FAILED) {
      return whole;
    }
    Map<String, Outcome.TableDiff> diff = whole.diff();
    return new OperationResult(
        whole.status(),
        diff == null
            ? Stream.concat(whole.steps().stream(), Stream.of(MARK)).toList()
            : whole.steps(),
        counted(whole.tables(), dataset),
        diff == null ? null : counted(diff, dataset),
        whole.sources(),
        whole.timings(),
        whole.errors());
  }

  private <T> Map<String, T> counted(Map<String, T> byTable, Definition dataset) {
    Map<String, T> own = new LinkedHashMap<>(byTable);
    own.keySet().removeIf(table -> !coordinates && dataset.isReference(table));
    return own;
  }
}
