package dev.loadline.store.internal.query;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layer;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.view.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** A look at some of a table's partitions, whose cost does not grow with their number or size. */
record TableSample(View view, TableLayout layout, List<Partition> partitions) {

  private static final int PARTITIONS_COUNTED = 8;
  private static final int ROWS_IN_A_BLOCK = 8192;
  private static final int BATCHES = 4;
  private static final int MOST_BLOCKS_PASSED = 256;

  long estimatedRows() {
    List<Partition> counted = spread(partitions, PARTITIONS_COUNTED);
    long rows = counted.stream().mapToLong(each -> view.layers(each).estimatedRows()).sum();
    return rows * partitions.size() / Math.max(1, counted.size());
  }

  /** From the largest layer of each of a few partitions. */
  List<Batch> batches() {
    List<Partition> sampled = spread(partitions, BATCHES);
    List<Batch> batches = new ArrayList<>();
    for (Partition partition : sampled) {
      view.layers(partition).oldestFirst().stream()
          .max(Comparator.comparingLong(Layer::estimatedRows))
          .ifPresent(layer -> batches.addAll(batchesOf(layer, BATCHES / sampled.size())));
    }
    return batches;
  }

  /** Passing a stored block costs little, since none of its columns is fetched. */
  private List<Batch> batchesOf(Layer layer, int count) {
    Batches rows = new Layers(List.of(layer)).batches(BlockSchema.of(layout), KeyRange.ALL);
    int most = count > 1 && layer.knownRows().isPresent() ? MOST_BLOCKS_PASSED : 1;
    long step = Math.max(1, Math.min(most, layer.estimatedRows() / ROWS_IN_A_BLOCK) / count);
    List<Batch> taken = new ArrayList<>();
    Batch batch;
    for (int at = 0; at < most && taken.size() < count && (batch = rows.next()) != null; at++) {
      if (at % step == step / 2) {
        taken.add(batch);
      }
    }
    return taken;
  }

  private static <T> List<T> spread(List<T> all, int most) {
    int count = Math.min(most, all.size());
    return IntStream.range(0, count)
        .mapToObj(i -> all.get((int) ((2L * i + 1) * all.size() / (2L * count))))
        .toList();
  }
}
