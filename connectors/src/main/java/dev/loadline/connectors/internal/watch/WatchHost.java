package dev.loadline.connectors.internal.watch;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.store.Tables;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The node, as watches and retention need it. */
public interface WatchHost {
  /** The answer may change at any time. */
  boolean owns(int segment);

  /**
   * Reads one segment, with the rows of every outcome so far. Empty if it is not to be had just
   * now.
   */
  <T> Optional<T> read(int segment, Function<Tables, T> reader);

  /** Whether the segment remembers an outcome with this id. Empty as for a read. */
  Optional<Boolean> hasAnswered(int segment, String id);

  /** The future fails if it is unknown whether the command runs. Cancelling it ends the wait. */
  CompletableFuture<Outcome> send(Command command, WatchParameters watchParameters);
}
