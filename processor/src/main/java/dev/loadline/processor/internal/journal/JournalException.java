package dev.loadline.processor.internal.journal;

/** A journal that cannot be trusted, or does not belong with the store. It stops the segment. */
public final class JournalException extends IllegalStateException {

  private static final long serialVersionUID = 1;

  public JournalException(String message) {
    super(message);
  }

  public JournalException(String message, Throwable cause) {
    super(message, cause);
  }
}
