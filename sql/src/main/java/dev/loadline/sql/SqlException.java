package dev.loadline.sql;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A statement or an expression that is wrong, or that cannot be carried out on the rows it met. */
public final class SqlException extends IllegalArgumentException {

  private static final long serialVersionUID = 1;

  private final String reason;
  private final transient @Nullable Position position;

  /** A place in the SQL text. Both numbers count from 1. */
  public record Position(int line, int column) {}

  public SqlException(String reason) {
    super(reason);
    this.reason = reason;
    this.position = null;
  }

  public SqlException(String reason, Position position) {
    super("Line %s, column %s: %s".formatted(position.line(), position.column(), reason));
    this.reason = reason;
    this.position = position;
  }

  /** The message without the position. */
  public String reason() {
    return reason;
  }

  public Optional<Position> position() {
    return Optional.ofNullable(position);
  }
}
