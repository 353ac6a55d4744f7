package dev.loadline.connectors.internal.watch;

import dev.loadline.processor.internal.command.CommandHost;
import dev.loadline.store.Tables;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The node, as watches and retention need it. */
public interface WatchHost extends CommandHost {

  /**
   * Reads the whole dataset, from other nodes too. Empty if a segment is not to be had just now.
   */
  <T> Optional<T> readAll(Function<Tables, T> reader);

  /** The names of the whole dataset's seals. Empty as for a read. */
  Optional<List<String>> seals();

  /** Whether the segment remembers an outcome with this id. Empty as for a read. */
  Optional<Boolean> hasAnswered(int segment, String id);
}
