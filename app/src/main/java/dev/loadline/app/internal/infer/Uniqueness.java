package dev.loadline.app.internal.infer;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Says whether columns tell all rows apart. Two rows that refuted one choice usually refute the
 * next too, so the latest such pairs are tried before the table is read.
 */
final class Uniqueness {

  private static final int MOST_PAIRS = 256;
  private static final int FIRST_ROWS = 1 << 12;
  private static final long FREE = 0;

  private final RowHashes rows;
  private final int mostSlots;
  private final Deque<List<long[]>> pairs = new ArrayDeque<>();

  /** A table that has more rows than half of {@code mostSlots} is read once for each share. */
  Uniqueness(RowHashes rows, int mostSlots) {
    this.rows = rows;
    this.mostSlots = mostSlots;
  }

  boolean holds(List<Integer> columns) {
    int[] key = columns.stream().mapToInt(Integer::intValue).toArray();
    if (pairs.stream().anyMatch(pair -> hash(pair.getFirst(), key) == hash(pair.getLast(), key))) {
      return false;
    }
    if (rows.rows() > FIRST_ROWS && !isUnique(key, FIRST_ROWS, 0, 1)) {
      return false;
    }
    int shares = (int) Math.ceilDiv(2 * rows.rows(), mostSlots);
    for (int share = 0; share < shares; share++) {
      if (!isUnique(key, rows.rows(), share, shares)) {
        return false;
      }
    }
    return true;
  }

  private boolean isUnique(int[] key, long firstRows, int share, int shares) {
    long[] slots = new long[(int) (2 * firstRows / shares) + 64];
    long[] left = {firstRows};
    List<long[]> pair = new ArrayList<>();
    rows.read(
        row -> {
          long hash = hash(row, key);
          if (Math.floorMod(hash >> 32, shares) == share && !add(slots, hash)) {
            pair.add(row.clone());
          }
          return pair.isEmpty() && --left[0] > 0;
        });
    if (pair.isEmpty()) {
      return true;
    }
    rows.read(
        row -> {
          if (hash(row, key) == hash(pair.getFirst(), key)) {
            pair.add(row.clone());
          }
          return pair.size() < 2;
        });
    pairs.addFirst(pair);
    if (pairs.size() > MOST_PAIRS) {
      pairs.removeLast();
    }
    return false;
  }

  private static boolean add(long[] slots, long hash) {
    int slot = Math.floorMod(hash, slots.length);
    while (slots[slot] != FREE && slots[slot] != hash) {
      slot = (slot + 1) % slots.length;
    }
    boolean added = slots[slot] == FREE;
    slots[slot] = hash;
    return added;
  }

  private static long hash(long[] row, int[] key) {
    long hash = 0;
    for (int column : key) {
      hash = RowHashes.mix(hash, row[column]);
    }
    return hash == FREE ? 1 : hash;
  }
}
