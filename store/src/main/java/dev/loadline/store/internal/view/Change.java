package dev.loadline.store.internal.view;

import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.SortedRun;

/** One logical change to a partition. A drop and then a write replace it. */
public sealed interface Change {

  Partition partition();

  /** The size of the rows that it writes. */
  default long packedBytes() {
    return this instanceof Write write ? write.entries().packedBytes() : 0;
  }

  /** Removes all of the partition's rows. */
  record Drop(Partition partition) implements Change {}

  /** Upserts the run's rows, and removes the rows that its deletions name. */
  record Write(Partition partition, SortedRun entries) implements Change {}
}
