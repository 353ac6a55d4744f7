package dev.loadline.connectors.internal.watch;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.store.Tables;
import java.util.List;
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

  /**
   * Reads the whole dataset, from other nodes too. Empty if a segment is not to be had just now.
   */
  <T> Optional<T> readAll(Function<Tables, T> reader);

  /** The names of the whole dataset's seals. Empty as for a read. */
  Optional<List<String>> seals();

  /** Whether the segment remembers an outcome with this id. Empty as for a read. */
  Optional<Boolean> hasAnswered(int segment, String id);

  /** The future fails if it is unknown whether the command runs. Cancelling it ends the wait. */
  CompletableFuture<Outcome> send(Command command, WatchParameters watchParameters);
}
