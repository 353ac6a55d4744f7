package dev.loadline.store.internal.rocks;

import static java.util.Objects.requireNonNull;

import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.block.Block;
import dev.loadline.store.internal.block.EntryFinder;
import dev.loadline.store.internal.layer.BlockLayer;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.rocks.RocksHandles.Family;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A generation's blocks. */
final class StoredBlocks extends BlockLayer {

  private static final long CHUNK_ENTRY_BYTES = 64;

  private final Snapshot snapshot;
  private final Generation generation;
  private final BlockCache cache;
  private final BlockCache.Source source;

  /** Once this has been cut into parts. It outlasts the cache's hold on it. */
  private volatile @Nullable BlockListing listing;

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
  protected Blocks blocksOf(KeyRange range) {
    byte[] key = range.from();
    return new Blocks() {
      private byte @Nullable [] after;

      @Override
      public @Nullable Found next() {
        BlockListing own = listing;
        byte[] from = after == null ? key : after;
        if (own != null && own.endsBefore(from)) {
          return null;
        }
        Found found = own == null ? null : listed(own, from);
        if (found == null) {
          // A cursor that starts at a key is a look-up of a few rows more often than a scan.
          found = after != null ? read(after) : key.length == 0 ? read(key) : found(cached(key));
        }
        after = found == null ? after : KeyRange.justAfter(found.lastKey());
        return found;
      }
    };
  }

  @Override
  public byte @Nullable [] lastKeyAtRow(long rows) {
    BlockListing own = listing;
    if (own == null) {
      own = cache.scans().listing(source);
      listing = own;
    }
    BlockListing.Listed block = own.reaching(rows, this::listAfter);
    return block == null ? null : block.lastKey();
  }

  private BlockListing.@Nullable Listed listAfter(BlockListing.@Nullable Listed last) {
    long before = last == null ? 0 : last.rows();
    RocksHandles.Pair first =
        seek(last == null ? Layers.START : KeyRange.justAfter(last.lastKey()));
    if (first == null) {
      return null;
    }
    BlockListing.Listed block =
        new BlockListing.Listed(
            lastKeyOf(first),
            first.value().length <= BlockListing.LARGEST_DIRECTORY ? first.value() : null,
            before + open(first.key(), first.value()).size(),
            new ConcurrentHashMap<>());
    cache.scans().count(source, requireNonNull(listing), block.heapBytes());
    return block;
  }

  private @Nullable Found listed(BlockListing own, byte[] cut) {
    BlockListing.Listed block = own.startingAt(cut);
    byte[] directory = block == null ? null : block.directory();
    if (block == null || directory == null) {
      return block == null ? null : read(cut);
    }
    IntFunction<byte[]> chunks =
        column -> {
          byte[] chunk = snapshot.<byte @Nullable []>read(() -> block.chunks().get(column));
          if (chunk == null) {
            chunk = chunk(Keys.row(generation.number(), block.lastKey()), column);
            if (cache.scans().admits(source, own, CHUNK_ENTRY_BYTES + chunk.length)) {
              block.chunks().put(column, chunk);
            }
          }
          return chunk;
        };
    return new Found(block.lastKey(), snapshot.read(() -> Block.open(directory, chunks)), true);
  }

  @Override
  protected @Nullable EntryFinder blockFor(byte[] key) {
    CachedBlock block = cached(key);
    if (block != null && block.turnsHot()) {
      snapshot.read(
          () -> {
            cache.hash(source, block);
            return block;
          });
    }
    return block == null ? null : block.lookup();
  }

  @Override
  protected byte[] packed(byte[] lastKey) {
    byte[] key = Keys.row(generation.number(), lastKey);
    List<RocksHandles.Pair> parts =
        snapshot.scan(Family.BLOCKS, key, KeyRange.justAfter(key), Integer.MAX_VALUE);
    ByteBuffer whole = ByteBuffer.allocate(parts.stream().mapToInt(p -> p.value().length).sum());
    parts.forEach(part -> whole.put(part.value()));
    return whole.array();
  }

  @Override
  protected void noteDamage(StoreException damage) {
    snapshot.noteFault(damage);
  }

  private static @Nullable Found found(@Nullable CachedBlock block) {
    return block == null ? null : new Found(block.lastKey(), block.block());
  }

  private @Nullable CachedBlock cached(byte[] key) {
    CachedBlock kept = cache.ceiling(source, key);
    if (kept != null && kept.reachesDownTo(key)) {
      return kept;
    }
    Found found = read(key);
    if (found == null) {
      return null;
    }
    CachedBlock block = snapshot.read(() -> new CachedBlock(found.block(), found.lastKey(), key));
    cache.put(source, block);
    return block;
  }

  /** The only block that can hold the key. Its chunks are fetched as they are needed. */
  private @Nullable Found read(byte[] key) {
    RocksHandles.Pair first = seek(key);
    return first == null ? null : new Found(lastKeyOf(first), open(first.key(), first.value()));
  }

  private RocksHandles.@Nullable Pair seek(byte[] key) {
    long number = generation.number();
    List<RocksHandles.Pair> found =
        snapshot.scan(Family.BLOCKS, Keys.row(number, key), Keys.generation(number + 1), 1);
    return found.isEmpty() ? null : found.getFirst();
  }

  private static byte[] lastKeyOf(RocksHandles.Pair first) {
    return Arrays.copyOfRange(first.key(), Keys.GENERATION_BYTES, first.key().length);
  }

  private Block open(byte[] blockKey, byte[] firstPart) {
    return snapshot.read(() -> Block.open(firstPart, column -> chunk(blockKey, column)));
  }

  private byte[] chunk(byte[] blockKey, int column) {
    byte[] chunk = snapshot.get(Family.BLOCKS, Keys.chunk(blockKey, column));
    if (chunk == null) {
      throw snapshot.noteFault(
          new StoreException("A block of rows is damaged: one of its columns is missing."));
    }
    return chunk;
  }
}
