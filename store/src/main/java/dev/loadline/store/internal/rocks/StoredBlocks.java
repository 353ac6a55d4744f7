package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.codec.Entry;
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
  private final BlockCache.Source source;

  StoredBlocks(
      Snapshot snapshot, Generation generation, BlockCache cache, BlockCache.Source source) {
    this.snapshot = snapshot;
    this.generation = generation;
    this.cache = cache;
    this.source = source;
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
  public @Nullable Entry find(byte[] key) {
    HashedBlock kept = cache.ceiling(source, key);
    if (kept != null) {
      Entry entry = kept.find(key);
      if (entry != null || kept.reachesDownTo(key)) {
        return entry;
      }
    }
    Block block = blockFor(key);
    if (block == null) {
      return null;
    }
    HashedBlock read = new HashedBlock(block, key);
    cache.put(source, read);
    return read.find(key);
  }
}
