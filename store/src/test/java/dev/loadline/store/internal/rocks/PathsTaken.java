package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.view.Change;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Watches a store for the ways that only large data or small limits take. */
final class PathsTaken {
  enum Way {
    SPILL,
    SCRATCH_FILE,
    INGESTION,
    DELTAS,
    FOLD,
    CACHE_HIT,
    EVICTION
  }

  final Set<Way> ways = EnumSet.noneOf(Way.class);
  private final Map<BlockCache.Source, CachedBlock> cached = new HashMap<>();
  private Path folder;

  void watch(Path storeFolder) {
    folder = storeFolder;
    cached.clear();
  }

  void note(Way way, boolean taken) {
    if (taken) {
      ways.add(way);
    }
  }

  long scratchBytes() {
    return Arrays.stream(folder.resolve("scratch").toFile().listFiles())
        .mapToLong(File::length)
        .sum();
  }

  void committed(List<Change> changes, Snapshot before, Snapshot after) {
    for (Change change : changes) {
      Optional<Generation> old = before.generation(change.partition());
      Optional<Generation> now = after.generation(change.partition());
      if (old.isPresent() && !now.map(Generation::number).equals(old.map(Generation::number))) {
        // A retired generation's blocks go however much room there is.
        cached.keySet().removeIf(source -> source.generation() == old.get().number());
      }
      if (old.isPresent()
          && now.isPresent()
          && !changes.contains(new Change.Drop(change.partition()))) {
        note(Way.DELTAS, now.get().deltaWrites() > old.get().deltaWrites());
        note(Way.FOLD, old.get().deltaWrites() > 0 && now.get().number() != old.get().number());
      }
    }
  }

  /** Looks up each partition's first key, and sees whether earlier look-ups are still cached. */
  void probe(BlockCache cache, long opening, Snapshot snapshot, int table) {
    for (Partition partition : snapshot.partitions(table)) {
      Layers layers = snapshot.layers(partition);
      byte[] key = layers.oldestFirst().getFirst().from(Layers.START).next().key();
      layers.findRow(key);
      var source =
          new BlockCache.Source(opening, snapshot.generation(partition).orElseThrow().number());
      CachedBlock block = cache.ceiling(source, key);
      if (block != null && block.block().find(key) != null) {
        ways.add(Way.CACHE_HIT);
        cached.put(source, block);
      }
    }
    note(
        Way.EVICTION,
        cached
            .entrySet()
            .removeIf(
                kept ->
                    cache.ceiling(kept.getKey(), kept.getValue().lastKey()) != kept.getValue()));
  }
}
