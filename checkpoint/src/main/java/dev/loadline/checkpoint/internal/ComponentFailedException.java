package dev.loadline.checkpoint.internal;

import org.jspecify.annotations.Nullable;

/** A component threw, took too long or gave an answer that cannot be used. The claim must end. */
public final class ComponentFailedException extends RuntimeException {

  private static final long serialVersionUID = 1L;

  ComponentFailedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
