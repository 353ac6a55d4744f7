package dev.loadline.processor.internal.expression;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Scope;
import java.time.Instant;
import java.util.List;

/**
 * What users' code is told when it runs outside any operation: for a preview, a check or a verify.
 */
public record TrialContext(
    String commandId, OperationType operationType, List<String> topics, Scope scope, Instant time)
    implements OperationContext {

  /** To a source, a preview is a load. */
  public static TrialContext ofPreview(List<String> topics, Scope scope, Instant time) {
    return new TrialContext("preview", OperationType.LOAD, topics, scope, time);
  }

  @Override
  public List<String> files() {
    return List.of();
  }
}
