package dev.loadline.app.internal.client;

import org.jspecify.annotations.Nullable;

/** No node answered, or the answer is not whole. The message says what is known. */
public final class NoAnswerException extends RuntimeException {

  private static final long serialVersionUID = 1;

  public NoAnswerException(String message) {
    this(message, null);
  }

  NoAnswerException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
