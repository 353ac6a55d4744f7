package dev.loadline.store.internal.view;

import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.Layers;
import java.util.List;

/** One state of all tables. */
public interface View {

  /** The table's partitions in order. Some may have no rows left. */
  List<Partition> partitions(int table);

  /** The partition's rows as they are now; no layers if it does not exist. */
  Layers layers(Partition partition);
}
