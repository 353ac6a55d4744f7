package dev.loadline.store.internal.parallel;

import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * What a query may use besides the heap and its own thread.
 *
 * @param spillFiles gives a new name each time, for a file that the query makes and deletes
 */
public record QueryResources(WorkerPool workerPool, Supplier<Path> spillFiles) {
  /** For tables that are no node's. */
  public static final QueryResources ALONE =
      new QueryResources(
          WorkerPool.ALONE,
          () -> Path.of(System.getProperty("java.io.tmpdir"), "loadline-" + UUID.randomUUID()));

  /** Tables that bring their own. */
  public interface Source {
    QueryResources queryResources();
  }

  public static QueryResources of(Object tables) {
    return tables instanceof Source source ? source.queryResources() : ALONE;
  }
}
