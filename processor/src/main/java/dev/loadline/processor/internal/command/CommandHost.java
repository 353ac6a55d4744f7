package dev.loadline.processor.internal.command;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.store.Tables;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The node, as those need it who send commands by themselves. */
public interface CommandHost {

  /** The answer may change at any time. */
  boolean owns(int segment);

  /**
   * Reads one segment, with the rows of every outcome so far. Empty if it is not to be had just
   * now.
   */
  <T> Optional<T> read(int segment, Function<Tables, T> reader);

  /** The future fails if it is unknown whether the command runs. Cancelling it ends the wait. */
  CompletableFuture<Outcome> send(Command command, WatchParameters watchParameters);
}
