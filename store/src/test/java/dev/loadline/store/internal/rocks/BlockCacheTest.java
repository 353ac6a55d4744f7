package dev.loadline.store.internal.rocks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.store.internal.block.Block;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.BlockWriter;
import dev.loadline.store.internal.block.HashedRows;
import dev.loadline.store.internal.codec.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Keys of few different bytes share long prefixes, tie in their heads and end in zeros. */
class BlockCacheTest {

  private static final byte[] ALPHABET = {0, 0, 0, 0, 0, 0, 1, 0x7F, (byte) 0x80, (byte) 0xFF};

  private final Random random = new Random(5);

  @Test
  void anIndexAgreesWithASortedMap() {
    for (int history = 0; history < 200; history++) {
      BlockIndex index = new BlockIndex();
      NavigableMap<byte[], CachedBlock> model = new TreeMap<>(Arrays::compareUnsigned);
      for (int step = 0; step < 60; step++) {
        byte[] key = key();
        Map.Entry<byte[], CachedBlock> expected = model.ceilingEntry(key);
        assertThat(index.ceiling(key)).isSameAs(expected == null ? null : expected.getValue());
        if (expected != null && random.nextInt(3) == 0) {
          index.remove(model.remove(expected.getKey()));
        } else {
          CachedBlock block = block(List.of(key), key);
          assertThat(index.add(block)).isEqualTo(model.putIfAbsent(key, block) == null);
        }
      }
    }
  }

  @Test
  void theOldestBlockMakesRoom() {
    BlockCache.Source source = new BlockCache.Source(1, 1);
    List<CachedBlock> blocks = new ArrayList<>();
    for (byte key = 1; key <= 3; key++) {
      blocks.add(block(List.of(new byte[] {key}), new byte[] {key}));
    }
    BlockCache cache = new BlockCache(2 * blocks.getFirst().weight());

    blocks.forEach(block -> cache.put(source, block));

    assertThat(cache.ceiling(source, new byte[] {1})).isSameAs(blocks.get(1));
    assertThat(cache.ceiling(new BlockCache.Source(2, 1), new byte[] {1})).isNull();
  }

  @Test
  void aBlockIsHashedOnlyInRoomToSpareAndThenWeighsMore() {
    BlockCache.Source source = new BlockCache.Source(1, 1);
    CachedBlock block = block(List.of(new byte[] {1}), new byte[] {1});
    long weight = block.weight();
    BlockCache full = new BlockCache(weight);
    BlockCache roomy = new BlockCache(2 * weight);
    full.put(source, block);
    roomy.put(source, block);

    full.hash(source, block);
    assertThat(block.lookup()).isSameAs(block.block());
    roomy.hash(source, block);
    assertThat(block.lookup()).isInstanceOf(HashedRows.class);

    roomy.put(source, block(List.of(new byte[] {2}), new byte[] {2}));
    assertThat(roomy.ceiling(source, new byte[] {1})).isNotSameAs(block);
  }

  @Test
  void aRetiredGenerationLeavesRoomToHashTheNext() {
    BlockCache.Source retired = new BlockCache.Source(1, 1);
    BlockCache.Source next = new BlockCache.Source(1, 2);
    CachedBlock block = block(List.of(new byte[] {1}), new byte[] {1});
    BlockCache cache = new BlockCache(2 * block.weight());
    cache.put(retired, block(List.of(new byte[] {1}), new byte[] {1}));
    cache.put(next, block);

    cache.drop(retired);
    cache.hash(next, block);

    assertThat(cache.ceiling(retired, new byte[] {1})).isNull();
    assertThat(block.lookup()).isInstanceOf(HashedRows.class);
  }

  @Test
  void aKeptBlockLearnsOfLowerKeysThatLeadToIt() {
    BlockIndex index = new BlockIndex();
    List<byte[]> keys = List.of(new byte[] {9});
    CachedBlock kept = block(keys, new byte[] {7});
    index.add(kept);

    index.add(block(keys, new byte[] {5}));
    index.add(block(keys, new byte[] {8}));

    assertThat(kept.reachesDownTo(new byte[] {5})).isTrue();
    assertThat(kept.reachesDownTo(new byte[] {4})).isFalse();
  }

  private byte[] key() {
    byte[] key = new byte[random.nextInt(1, 20)];
    for (int at = random.nextInt(key.length); at < key.length; at++) {
      key[at] = ALPHABET[random.nextInt(ALPHABET.length)];
    }
    return key;
  }

  private static CachedBlock block(List<byte[]> keys, byte[] ledHere) {
    List<byte[]> packed = new ArrayList<>();
    BlockWriter writer =
        new BlockWriter(BlockSchema.of(StoreFixture.TRADES), (lastKey, bytes) -> packed.add(bytes));
    keys.forEach(key -> writer.add(Entry.deletionOf(key)));
    writer.flush();
    return new CachedBlock(Block.open(packed.getFirst()), keys.getLast(), ledHere);
  }
}
