package dev.loadline.processor.command;

import java.time.Instant;
import java.util.List;

/** The operation in which a source, a channel or a trigger runs. */
public interface OperationContext {

  String commandId();

  OperationType operationType();

  /** The requested topics, with aliases resolved. */
  List<String> topics();

  /** The scope, with each value in its column's Java type. */
  Scope scope();

  /** When the operation began. The journal keeps it, so use it in place of a clock. */
  Instant time();

  /** The files that the operation's earlier steps have read. */
  List<String> files();
}
