package dev.loadline.sql.internal.plan;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A fault of a statement or an expression. Callers of the module get it as a {@code SqlException}.
 */
public final class StatementException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  private final String reason;
  private final transient @Nullable Position position;
  private @Nullable SqlState state;

  /** A place in the SQL text. Both numbers count from 1. */
  public record Position(int line, int column) {
    public String before(String reason) {
      return "Line %s, column %s: %s".formatted(line, column, reason);
    }
  }

  public StatementException(String reason) {
    this(reason, null);
  }

  public StatementException(String reason, @Nullable Position position) {
    super(position == null ? reason : position.before(reason));
    this.reason = reason;
    this.position = position;
  }

  /** Says what kind of fault it is, before it is thrown. */
  public StatementException as(SqlState kind) {
    state = kind;
    return this;
  }

  /** Empty where no more is known than whether the query was being planned or run. */
  public Optional<SqlState> state() {
    return Optional.ofNullable(state);
  }

  public String reason() {
    return reason;
  }

  public Optional<Position> position() {
    return Optional.ofNullable(position);
  }
}
