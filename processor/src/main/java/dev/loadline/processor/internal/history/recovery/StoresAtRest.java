package dev.loadline.processor.internal.history.recovery;

import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.store.internal.query.ViewTables;
import dev.loadline.store.internal.rocks.Snapshot;
import dev.loadline.store.internal.rocks.StoreLimits;
import dev.loadline.store.internal.rocks.Stores;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Reads the stores of a data folder that no node has, without Kafka. They may lag the journal. */
public final class StoresAtRest {

  private StoresAtRest() {}

  /** Hands over the tables of each segment that has a store there. */
  public static void read(Definition dataset, Path dataDir, Consumer<ViewTables> reader) {
    StoreLimits limits = StoreLimits.forHeap(Runtime.getRuntime().maxMemory());
    try (Stores stores = new Stores(SegmentStores.nativeFolder(dataDir), limits, Runnable::run)) {
      StoreFolders folders =
          new StoreFolders(dataDir.resolve("store"), stores, dataset.idRetention());
      for (int segment = 0; segment < dataset.segments(); segment++) {
        if (Files.isDirectory(folders.of(segment))) {
          try (SegmentStore store = folders.open(folders.of(segment));
              Snapshot rows = store.snapshot()) {
            reader.accept(new ViewTables(store.schema().catalog(), rows));
          }
        }
      }
    }
  }
}
