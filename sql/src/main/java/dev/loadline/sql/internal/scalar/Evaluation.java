package dev.loadline.sql.internal.scalar;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.plan.StatementException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.CorrelationId;
import org.jspecify.annotations.Nullable;

/** What expressions see besides their row, during one run on one thread. */
public final class Evaluation {

  /** Kernels defer a row in which one step makes more text, since only a scalar adds it all up. */
  static final int MUCH_TEXT = 10_000;

  private static final int MOST_TEXT_A_ROW = 10_000_000;
  private static final int STEPS_BETWEEN_CHECKS = 256;

  private final Instant now;
  private final Runnable guard;
  private final Map<CorrelationId, @Nullable Object[]> outerRows = new HashMap<>();
  private List<@Nullable Object> parameters = List.of();
  private long textMade;
  private int steps;

  /** The guard runs every so often, and throws to stop the work. */
  public Evaluation(Instant now, Runnable guard) {
    this.now = now;
    this.guard = guard;
  }

  /** One for another thread or a subquery, which starts with this one's bindings. */
  public Evaluation fork(Runnable guard) {
    Evaluation fork = new Evaluation(now, guard);
    fork.outerRows.putAll(outerRows);
    fork.parameters = parameters;
    return fork;
  }

  public Instant now() {
    return now;
  }

  /** Marks a little work, after which the run may be stopped. */
  public void step() {
    if (++steps % STEPS_BETWEEN_CHECKS == 0) {
      guard.run();
    }
  }

  /** Marks much work, such as on a batch of rows. */
  public void checkGuard() {
    guard.run();
  }

  public void startRow() {
    textMade = 0;
    step();
  }

  /** Sets the row that a correlated subquery refers to. */
  public void bind(CorrelationId name, @Nullable Object[] row) {
    outerRows.put(name, row);
  }

  /** Gives a query's parameters their values, before it runs. */
  public void bindParameters(List<@Nullable Object> values) {
    parameters = values;
  }

  public @Nullable Object parameter(int index) {
    return parameters.get(index);
  }

  @Nullable Object outerValue(CorrelationId name, int field) {
    return requireNonNull(outerRows.get(name))[field];
  }

  boolean hasMadeMuchText() {
    return textMade > MUCH_TEXT;
  }

  /** To be called before text is made that may be longer than what it is made from. */
  void makingText(long length) {
    textMade += length;
    if (length > MOST_TEXT_A_ROW || textMade > MOST_TEXT_A_ROW) {
      throw new StatementException("One row would need more than 10 million characters of text.");
    }
    if (length > STEPS_BETWEEN_CHECKS) {
      guard.run();
    }
  }
}
