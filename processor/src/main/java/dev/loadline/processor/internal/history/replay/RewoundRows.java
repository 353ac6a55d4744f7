package dev.loadline.processor.internal.history.replay;

import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.rocks.Snapshot;
import dev.loadline.store.internal.view.View;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The tables as a {@link RewoundStore} has them: its own partitions, and the present ones for all
 * that it does not hold.
 */
record RewoundRows(Snapshot own, Predicate<Partition> holds, View present)
    implements View, AutoCloseable {

  @Override
  public List<Partition> partitions(int table) {
    return Stream.concat(
            own.partitions(table).stream(),
            present.partitions(table).stream().filter(holds.negate()))
        .sorted()
        .toList();
  }

  @Override
  public Layers layers(Partition partition) {
    return (holds.test(partition) ? own : present).layers(partition);
  }

  /** See {@link Snapshot#requireSound}. */
  void requireSound() {
    own.requireSound();
  }

  @Override
  public void close() {
    own.close();
  }
}
