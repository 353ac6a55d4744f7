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
      Entry entry = new Entry(key, 0, key.length, key.length, random.nextBoolean());
      assertThat(memtable.put(entry)).isEqualTo(model.put(key, entry) == null);
      if (random.nextInt(20) == 0) {
        Layer layer = memtable.freeze();
        byte[] from = anyKey();
        Entries early = layer.from(from);
        List<Entry> expected = List.copyOf(model.tailMap(from).values());
        Entry found = model.get(from);
        laterChecks.add(
            () -> {
              assertThat(all(early)).isEqualTo(expected);
              assertThat(all(layer.from(from))).isEqualTo(expected);
              assertThat(layer.find(from)).isSameAs(found);
            });
      }
    }
    laterChecks.forEach(Runnable::run);
  }

  private byte[] anyKey() {
    return new byte[] {(byte) random.nextInt(256), (byte) random.nextInt(4)};
  }

  private static List<Entry> all(Entries cursor) {
    List<Entry> entries = new ArrayList<>();
    cursor.forEach(entries::add);
    return entries;
  }
}
