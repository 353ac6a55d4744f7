package dev.loadline.it.simulation;

import dev.loadline.processor.internal.command.CommandHost;
import dev.loadline.processor.internal.read.SegmentUnavailableException;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.processor.internal.segment.Loader;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.query.ViewTables;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** A node as its watches and followers read it. It never waits. */
abstract class LoaderHost implements CommandHost {

  private final Loader loader;

  LoaderHost(Loader loader) {
    this.loader = loader;
  }

  @Override
  public boolean owns(int segment) {
    return loader.owns(segment);
  }

  @Override
  public <T> Optional<T> read(int segment, Function<Tables, T> reader) {
    return view(segment, view -> reader.apply(new ViewTables(view.catalog(), view.snapshot())));
  }

  <T> Optional<T> view(int segment, Function<SegmentView, T> reader) {
    try (SegmentView view = loader.view(segment, Duration.ZERO)) {
      return Optional.of(reader.apply(view));
    } catch (SegmentUnavailableException | StoreException e) {
      return Optional.empty();
    }
  }
}
