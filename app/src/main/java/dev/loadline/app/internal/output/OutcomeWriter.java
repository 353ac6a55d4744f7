package dev.loadline.app.internal.output;

import dev.loadline.processor.command.Outcome;

/** Prints outcomes as they come. */
@FunctionalInterface
public interface OutcomeWriter {

  void write(Outcome outcome);
}
