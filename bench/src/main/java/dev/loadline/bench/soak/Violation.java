package dev.loadline.bench.soak;

/** A promise that was broken, or a fault that could not be dealt. Either fails the soak. */
final class Violation extends RuntimeException {
  private static final long serialVersionUID = 1;

  Violation(String message) {
    super(message);
  }

  @SuppressWarnings("AnnotateFormatMethod") // That annotation is not on the class path.
  static void require(boolean holds, String format, Object... facts) {
    if (!holds) {
      throw new Violation(format.formatted(facts));
    }
  }
}
