package dev.loadline.store.internal.rocks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.store.internal.block.EntryFinder;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.rocks.BlockCache.Source;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeltaCacheTest {

  private static final Source ONE = new Source(1, 1);
  private static final Source OTHER = new Source(1, 2);
  private static final byte[] KEY = {7};

  private final DeltaCache cache = new DeltaCache(10_000);

  @Test
  void aSnapshotFindsOnlyTheDeltasThatItsGenerationCounts() {
    cache.add(ONE, 0, List.of(row(8, 10), row(7, 20)));
    EntryFinder early = cache.finder(ONE, 2);
    cache.add(ONE, 2, List.of(Entry.deletionOf(KEY), row(9, 10)));

    assertThat(early.find(KEY).size()).isEqualTo(20);
    assertThat(early.find(new byte[] {9})).isNull();
    assertThat(cache.finder(ONE, 4).find(KEY).deleted()).isTrue();
  }

  @Test
  void aGenerationIsHeldWholeOrNotAtAll() {
    cache.add(ONE, 5, List.of(row(7, 10)));
    cache.add(OTHER, 0, List.of(row(7, 10), row(8, 10)));
    cache.add(OTHER, 1, List.of(row(9, 10)));

    assertThat(cache.finder(ONE, 6)).as("one whose first deltas it missed").isNull();
    assertThat(cache.finder(OTHER, 2)).as("one whose write has failed").isNull();
  }

  @Test
  void theGenerationThatWasWrittenLongestAgoMakesRoom() {
    cache.add(ONE, 0, List.of(row(7, 6000)));
    cache.add(OTHER, 0, List.of(row(7, 6000)));

    assertThat(cache.finder(ONE, 1)).isNull();
    assertThat(cache.finder(OTHER, 1)).isNotNull();

    cache.add(OTHER, 1, List.of(row(8, 6000), row(9, 10)));

    assertThat(cache.finder(OTHER, 3)).isNull();
  }

  private static Entry row(int key, int size) {
    byte[] cells = new byte[size];
    cells[0] = (byte) key;
    return new Entry(cells, 0, 1, size, false);
  }
}
