package dev.loadline.store.internal.codec;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers a value for each combination of some columns' undecoded cells, so that rows find their
 * group without an object being made. It is a cache: it forgets, to stay small.
 */
public final class CellIndex<V> {
  private static final int MOST_KEYS = 1 << 14;
  private static final int LONGEST_KEY_WORDS = 16;

  private final int[] columns;
  private final Map<Words, V> known = new HashMap<>();
  private final Words sought = new Words(new long[4], 0, 0);

  public CellIndex(int... columns) {
    this.columns = columns;
  }

  /** The value for the row, which {@code find} gives for cells that are not remembered. */
  public V get(RowCells row, Function<RowCells, V> find) {
    sought.size = 0;
    sought.hash = 0;
    for (int column : columns) {
      row.copy(column, sought);
    }
    V value = known.get(sought);
    if (value == null) {
      value = find.apply(row);
      remember(value);
    }
    return value;
  }

  private void remember(V value) {
    if (known.size() == MOST_KEYS) {
      known.clear();
    }
    if (sought.size <= LONGEST_KEY_WORDS) {
      known.put(
          new Words(Arrays.copyOf(sought.words, sought.size), sought.size, sought.hash), value);
    }
  }

  /** Cells, eight bytes to a word. Each starts a new word, and its own bytes tell its length. */
  static final class Words {
    private long[] words;
    private int size;
    private long hash;

    private Words(long[] words, int size, long hash) {
      this.words = words;
      this.size = size;
      this.hash = hash;
    }

    void add(byte[] bytes, int from, int to) {
      for (int at = from; at < to; at += Long.BYTES) {
        if (size == words.length) {
          words = Arrays.copyOf(words, 2 * size);
        }
        int count = Math.min(Long.BYTES, to - at);
        long word = Cells.shiftIn(0, bytes, at, at + count) << (8 * (Long.BYTES - count));
        words[size++] = word;
        hash = Long.rotateLeft((hash ^ word ^ word >>> 32) * 0x9E3779B97F4A7C15L, 29);
      }
    }

    @Override
    public boolean equals(@Nullable Object other) {
      if (!(other instanceof Words those) || those.size != size) {
        return false;
      }
      long differing = 0;
      for (int i = 0; i < size; i++) {
        differing |= words[i] ^ those.words[i];
      }
      return differing == 0;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(hash);
    }
  }
}
