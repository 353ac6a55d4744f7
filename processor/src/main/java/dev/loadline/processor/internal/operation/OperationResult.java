package dev.loadline.processor.internal.operation;

import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.journal.Step;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an operation comes to.
 *
 * @param steps the changes to commit; none for a failure. Those of a dry run are only to be shown
 */
public record OperationResult(
    Outcome.Status status,
    List<Step> steps,
    Map<String, Outcome.TableCounts> tables,
    @Nullable Map<String, Outcome.TableDiff> diff,
    List<Outcome.SourceCounts> sources,
    List<Outcome.Step> timings,
    List<LoadError> errors) {

  public static OperationResult failure(List<LoadError> errors) {
    return new OperationResult(
        Outcome.Status.FAILED, List.of(), Map.of(), null, List.of(), List.of(), errors);
  }
}
