package dev.loadline.app.internal.cli;

/** How a verb ended. Scripts depend on the numbers. */
enum ExitStatus {
  DONE(0),
  FAILED(1),
  WRONG_USAGE(2),
  /** The outcome is unknown. */
  NO_ANSWER(3);

  private final int code;

  ExitStatus(int code) {
    this.code = code;
  }

  int code() {
    return code;
  }

  ExitStatus orWorse(ExitStatus other) {
    return other.code > code ? other : this;
  }
}
