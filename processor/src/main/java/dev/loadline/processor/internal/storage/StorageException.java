package dev.loadline.processor.internal.storage;

import java.io.IOException;

/** An object store's failure. Its text is a reason for users, with no full stop and no secret. */
public final class StorageException extends IOException {
  private static final long serialVersionUID = 1;

  public StorageException(String reason) {
    super(reason);
  }

  @Override
  @SuppressWarnings("OverrideThrowableToString") // Messages quote a cause whole.
  public String toString() {
    return String.valueOf(getMessage());
  }
}
