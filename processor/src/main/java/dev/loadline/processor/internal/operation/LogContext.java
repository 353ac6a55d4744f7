package dev.loadline.processor.internal.operation;

import org.slf4j.MDC;

/** Marks what the calling thread logs, users' code too, as one command's, until it is closed. */
public final class LogContext implements AutoCloseable {

  public static final String SEGMENT = "segment";
  public static final String COMMAND = "command";

  public LogContext(int segment, String commandId) {
    MDC.put(SEGMENT, Integer.toString(segment));
    MDC.put(COMMAND, commandId);
  }

  @Override
  public void close() {
    MDC.remove(SEGMENT);
    MDC.remove(COMMAND);
  }
}
