package dev.loadline.store.internal;

/**
 * A fault of the machine under the store: a full disk, a damaged file, a closed store. It is never
 * the fault of the command or the query that met it.
 */
public final class StoreException extends IllegalStateException {

  private static final long serialVersionUID = 1;

  public StoreException(String message) {
    super(message);
  }

  public StoreException(String message, Throwable cause) {
    super(message, cause);
  }
}
