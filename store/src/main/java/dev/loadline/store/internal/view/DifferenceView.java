package dev.loadline.store.internal.view;

import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.Layer;
import dev.loadline.store.internal.layer.Layers;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One side of an overlay's net changes, as tables that can be queried. */
public record DifferenceView(Overlay overlay, Function<Difference.Pair, @Nullable Entry> side)
    implements View {

  @Override
  public List<Partition> partitions(int table) {
    return List.copyOf(overlay.patches(table).keySet());
  }

  @Override
  public Layers layers(Partition partition) {
    Layer rows = from -> overlay.difference(partition, from).entries(side);
    return new Layers(List.of(rows));
  }
}
