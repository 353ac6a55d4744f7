package dev.loadline.app.internal.client;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The node says that the request is wrong, and did nothing. */
public final class RefusedException extends RuntimeException {

  private static final long serialVersionUID = 1;

  private final int status;
  private final transient @Nullable Position position;

  /** A place in a SQL statement. Both numbers count from 1. */
  public record Position(int line, int column) {}

  RefusedException(int status, String message) {
    this(status, message, null);
  }

  RefusedException(int status, String message, @Nullable Position position) {
    super(message);
    this.status = status;
    this.position = position;
  }

  public Optional<Position> position() {
    return Optional.ofNullable(position);
  }

  public boolean isNotFound() {
    return status == 404;
  }
}
