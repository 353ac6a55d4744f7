package dev.loadline.app.internal.node;

/** The node cannot do this now, through no fault of the request. */
public final class NodeUnavailableException extends RuntimeException {

  private static final long serialVersionUID = 1;

  NodeUnavailableException(String message) {
    super(message);
  }
}
