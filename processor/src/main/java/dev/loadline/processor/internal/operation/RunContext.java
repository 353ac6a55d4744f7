package dev.loadline.processor.internal.operation;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.dataset.builtin.SeriesChanges;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What sources, channels and triggers are told of their operation. */
public record RunContext(
    String commandId,
    OperationType operationType,
    List<String> topics,
    Scope scope,
    Instant time,
    List<String> files,
    @Nullable SeriesChanges series)
    implements OperationContext, SeriesChanges.Carrier {

  /** For an operation that runs by itself. */
  public RunContext(
      String commandId,
      OperationType operationType,
      List<String> topics,
      Scope scope,
      Instant time,
      List<String> files) {
    this(commandId, operationType, topics, scope, time, files, null);
  }
}
