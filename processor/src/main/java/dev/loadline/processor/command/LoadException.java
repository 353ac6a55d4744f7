package dev.loadline.processor.command;

import java.util.List;

/** Fails the operation with these errors. Sources, calculators and triggers may throw it. */
public final class LoadException extends RuntimeException {

  private static final long serialVersionUID = 1;

  private final transient List<LoadError> errors;

  public LoadException(ErrorCode code, String message) {
    this(LoadError.of(code, message));
  }

  public LoadException(LoadError error) {
    this(List.of(error));
  }

  /** The first error is the cause; the others add to it. */
  public LoadException(List<LoadError> errors) {
    super(errors.getFirst().message());
    this.errors = List.copyOf(errors);
  }

  public List<LoadError> errors() {
    return errors;
  }
}
