package dev.loadline.app.internal.node;

/** Another node has the data folder. */
public final class FolderInUseException extends NodeStartException {

  private static final long serialVersionUID = 1;

  private final boolean worthWaiting;

  FolderInUseException(String message, boolean worthWaiting) {
    super(message, null);
    this.worthWaiting = worthWaiting;
  }

  /** False if both nodes are lasting ones. */
  public boolean worthWaiting() {
    return worthWaiting;
  }
}
