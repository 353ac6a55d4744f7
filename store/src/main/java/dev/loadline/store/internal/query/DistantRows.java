package dev.loadline.store.internal.query;

import dev.loadline.store.Query;
import dev.loadline.store.internal.batch.Batch;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A query whose rows may lie on other nodes, which can then send a summary in their place. */
public interface DistantRows {
  /** A node that has some of the rows. */
  interface Owner {
    /** What its {@link Summarizer} makes of them. If that declines, they have to be read. */
    Optional<List<List<Batch>>> summarize(byte[] task);
  }

  /**
   * Some consecutive partitions.
   *
   * @param owner null if they have to be read
   */
  record Share(Query rows, @Nullable Owner owner) {}

  /** All rows in the order of their partitions, or nothing if no share has an owner to ask. */
  List<Share> shares();
}
