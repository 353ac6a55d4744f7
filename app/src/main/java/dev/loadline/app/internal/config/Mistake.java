package dev.loadline.app.internal.config;

/** Abandons the setting that is being read. The nearest {@link Setting#attempt} reports it. */
final class Mistake extends RuntimeException {

  private static final long serialVersionUID = 1;

  private final int line;

  Mistake(int line, String message) {
    super(message);
    this.line = line;
  }

  int line() {
    return line;
  }
}
