package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.layer.Block;
import dev.loadline.store.internal.layer.BlockLayer;
import dev.loadline.store.internal.rocks.Database.Family;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A generation's blocks. */
final class StoredBlocks extends BlockLayer {

  private final Snapshot snapshot;
  private final Generation generation;
  private final BlockCache cache;
  private final long opening;

  StoredBlocks(Snapshot snapshot, Generation generation, BlockCache cache, long opening) {
    this.snapshot = snapshot;
    this.generation = generation;
    this.cache = cache;
    this.opening = opening;
  }

  @Override
  public OptionalLong knownRows() {
    return OptionalLong.of(generation.blockRows());
  }

  @Override
  protected @Nullable Block blockFor(byte[] key) {
    long number = generation.number();
    List<Database.Pair> found =
        snapshot.scan(Family.BLOCKS, Keys.row(number, key), Keys.generation(number + 1), 1);
    return found.isEmpty() ? null : snapshot.read(() -> Block.unpack(found.getFirst().value()));
  }

  @Override
  protected @Nullable Block cachedBlockFor(byte[] key) {
    BlockCache.Place place = new BlockCache.Place(opening, generation.number(), key);
    Block block = cache.get(place);
    if (block == null && (block = blockFor(key)) != null) {
      cache.put(place, block);
    }
    return block;
  }
}
