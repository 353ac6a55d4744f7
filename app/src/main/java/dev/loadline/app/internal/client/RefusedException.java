package dev.loadline.app.internal.client;

/** The node says that the request is wrong, and did nothing. */
public final class RefusedException extends RuntimeException {

  private static final long serialVersionUID = 1;

  private final int status;

  RefusedException(int status, String message) {
    super(message);
    this.status = status;
  }

  public boolean isNotFound() {
    return status == 404;
  }
}
