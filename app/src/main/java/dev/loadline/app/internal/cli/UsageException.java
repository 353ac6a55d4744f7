package dev.loadline.app.internal.cli;

/** The user asked for something that cannot be done. The message says what to do instead. */
final class UsageException extends RuntimeException {

  private static final long serialVersionUID = 1;

  UsageException(String message) {
    super(message);
  }
}
