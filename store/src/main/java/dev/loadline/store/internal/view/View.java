package dev.loadline.store.internal.view;

import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.Layers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One state of all tables. */
public interface View {
  View EMPTY =
      new View() {
        @Override
        public List<Partition> partitions(int table) {
          return List.of();
        }

        @Override
        public Layers layers(Partition partition) {
          return Layers.NONE;
        }
      };

  /** The table's partitions in order. Some may have no rows left. */
  List<Partition> partitions(int table);

  /** The partition's rows as they are now; no layers if it does not exist. */
  Layers layers(Partition partition);

  /** The partition's row with this key. */
  default @Nullable Entry findRow(Partition partition, byte[] key) {
    return layers(partition).findRow(key);
  }
}
