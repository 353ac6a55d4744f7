package dev.loadline.app.internal.watch;

import dev.loadline.app.internal.node.Workings;
import dev.loadline.connectors.internal.watch.WatchHost;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.json.CommandJson;
import dev.loadline.processor.internal.loader.SegmentUnavailableException;
import dev.loadline.processor.internal.loader.SegmentView;
import dev.loadline.processor.internal.watch.Errand;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.query.ViewTables;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The node's loader and its Kafka, for watches and retention. */
record NodeHost(Workings workings) implements WatchHost {
  /** Long enough for a small commit. A large one must not hold up the other segments. */
  private static final Duration PATIENCE = Duration.ofMillis(100);

  @Override
  public boolean owns(int segment) {
    return workings.loader().owns(segment);
  }

  @Override
  public <T> Optional<T> read(int segment, Function<Tables, T> reader) {
    try (SegmentView view = workings.loader().view(segment, PATIENCE)) {
      return Optional.of(reader.apply(new ViewTables(view.catalog(), view.snapshot())));
    } catch (SegmentUnavailableException | StoreException e) {
      // A fault of the store shows in its segment's health.
      return Optional.empty();
    }
  }

  @Override
  public CompletableFuture<Outcome> send(Command command, Errand errand) {
    // One key keeps a sender's commands in order, however many partitions their stream has.
    return workings
        .kafka()
        .sender()
        .run(command.actor().orElse(null), CommandJson.write(command, errand));
  }
}
