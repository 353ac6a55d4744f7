package dev.loadline.store.internal.layer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.store.internal.codec.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class MemtableTest {
  private final Random random = new Random(1);

  @Test
  void layersAndTheirCursorsKeepWhatASortedMapHeldWhenTheyWereMade() {
    Memtable memtable = new Memtable();
    NavigableMap<byte[], Entry> model = new TreeMap<>(Arrays::compareUnsigned);
    List<Runnable> laterChecks = new ArrayList<>();
    for (int write = 0; write < 3000; write++) {
      byte[] key = anyKey();
      Entry entry = random.nextInt(4) == 0 ? Entry.deletionOf(key) : anyRow(key);
      assertThat(memtable.put(entry)).isEqualTo(model.put(key, entry) == null);
      if (random.nextInt(20) == 0) {
        Layer layer = memtable.freeze();
        byte[] from = anyKey();
        Entries early = layer.from(from);
        List<String> expected =
            model.tailMap(from).values().stream().map(MemtableTest::text).toList();
        Entry found = model.get(from);
        laterChecks.add(
            () -> {
              assertThat(all(early)).isEqualTo(expected);
              assertThat(all(layer.from(from))).isEqualTo(expected);
              assertThat(text(layer.find(from))).isEqualTo(text(found));
            });
      }
    }
    laterChecks.forEach(Runnable::run);
  }

  private byte[] anyKey() {
    return new byte[] {(byte) random.nextInt(256), (byte) random.nextInt(4)};
  }

  /** Some are larger than a chunk. */
  private Entry anyRow(byte[] key) {
    byte[] cells = new byte[key.length + random.nextInt(random.nextInt(300) == 0 ? 100_000 : 40)];
    random.nextBytes(cells);
    System.arraycopy(key, 0, cells, 0, key.length);
    return new Entry(cells, 0, key.length, cells.length, false);
  }

  private static String text(Entry entry) {
    return entry == null
        ? "none"
        : Arrays.toString(entry.key())
            + entry.deleted()
            + Arrays.hashCode(entry.detached().bytes());
  }

  private static List<String> all(Entries cursor) {
    List<String> entries = new ArrayList<>();
    cursor.forEach(entry -> entries.add(text(entry)));
    return entries;
  }
}
