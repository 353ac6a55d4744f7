package dev.loadline.processor.trigger;

import java.time.Duration;
import java.util.Set;

/**
 * When a trigger runs among those that the tables do not order, and for how long. {@code after} and
 * {@code before} decide first, then the lowest {@code position}, then the name. Start from {@link
 * #DEFAULTS}.
 */
public final class TriggerOptions {

  public static final TriggerOptions DEFAULTS =
      new TriggerOptions(Set.of(), Set.of(), 0, Duration.ofMinutes(10));

  private final Set<String> after;
  private final Set<String> before;
  private final int position;
  private final Duration timeLimit;

  private TriggerOptions(Set<String> after, Set<String> before, int position, Duration timeLimit) {
    if (!timeLimit.isPositive()) {
      throw new IllegalArgumentException("A trigger's time limit must be more than zero.");
    }
    this.after = Set.copyOf(after);
    this.before = Set.copyOf(before);
    this.position = position;
    this.timeLimit = timeLimit;
  }

  public TriggerOptions runAfter(String... triggers) {
    return new TriggerOptions(Set.of(triggers), before, position, timeLimit);
  }

  public TriggerOptions runBefore(String... triggers) {
    return new TriggerOptions(after, Set.of(triggers), position, timeLimit);
  }

  public TriggerOptions atPosition(int place) {
    return new TriggerOptions(after, before, place, timeLimit);
  }

  public TriggerOptions withTimeLimit(Duration limit) {
    return new TriggerOptions(after, before, position, limit);
  }

  public Set<String> after() {
    return after;
  }

  public Set<String> before() {
    return before;
  }

  public int position() {
    return position;
  }

  public Duration timeLimit() {
    return timeLimit;
  }
}
