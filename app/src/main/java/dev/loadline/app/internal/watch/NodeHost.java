package dev.loadline.app.internal.watch;

import dev.loadline.app.internal.node.runtime.ServiceContext;
import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.app.internal.reads.Reads;
import dev.loadline.connectors.internal.watch.WatchHost;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.processor.internal.journal.fold.StoredAnswers;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.internal.read.SegmentUnavailableException;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.processor.internal.seal.Seal;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.query.ViewTables;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The node's loader and its Kafka, for watches and retention. */
record NodeHost(ServiceContext serviceContext, Reads reads) implements WatchHost {
  /** Long enough for a small commit. A large one must not hold up the other segments. */
  private static final Duration PATIENCE = Duration.ofMillis(100);

  private static final Duration PATIENCE_WITH_PEERS = Duration.ofSeconds(1);

  @Override
  public boolean owns(int segment) {
    return serviceContext.loader().owns(segment);
  }

  @Override
  public <T> Optional<T> read(int segment, Function<Tables, T> reader) {
    return look(segment, view -> reader.apply(new ViewTables(view.catalog(), view.snapshot())));
  }

  @Override
  public <T> Optional<T> readAll(Function<Tables, T> reader) {
    return lookAtAll(reader::apply);
  }

  @Override
  public Optional<List<String>> seals() {
    return lookAtAll(reading -> reading.seals().stream().map(Seal::name).toList());
  }

  private <T> Optional<T> lookAtAll(Function<Reading, T> reader) {
    try (Reading reading = reads.read(new Freshness.Current(), PATIENCE_WITH_PEERS)) {
      return Optional.of(reader.apply(reading));
    } catch (SegmentUnavailableException | StoreException e) {
      return Optional.empty();
    }
  }

  @Override
  public Optional<Boolean> hasAnswered(int segment, String id) {
    return look(segment, view -> new StoredAnswers(view.snapshot()).find(id).isPresent());
  }

  private <T> Optional<T> look(int segment, Function<SegmentView, T> reader) {
    try (SegmentView view = serviceContext.loader().view(segment, PATIENCE)) {
      return Optional.of(reader.apply(view));
    } catch (SegmentUnavailableException | StoreException e) {
      // A fault of the store shows in its segment's health.
      return Optional.empty();
    }
  }

  @Override
  public CompletableFuture<Outcome> send(Command command, WatchParameters watchParameters) {
    // One key keeps a sender's commands in order, however many partitions their stream has.
    return serviceContext
        .kafka()
        .sender()
        .run(command.actor().orElse(null), CommandJson.write(command, watchParameters));
  }
}
