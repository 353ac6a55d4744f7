package dev.loadline.app.internal.node;

import org.jspecify.annotations.Nullable;

/** The node did not start, and left nothing running. The message says why, and what to do. */
public class NodeStartException extends IllegalStateException {

  private static final long serialVersionUID = 1;

  public NodeStartException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
