package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.scalar.Casts;
import dev.loadline.sql.internal.scalar.Ordering;
import dev.loadline.store.Column;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.SortOrder;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.BinarySearch;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * The values of a join's key on one side, with which a scan on the other side drops rows and
 * blocks. It lets every such value pass, and few others. Any thread may use it.
 */
public final class KeyFilter {

  /** Up to so many are worth looking up one by one. */
  private static final int MOST_LISTED = 1024;

  private static final int HASHED_BITS_A_KEY = 16;
  private static final int MOST_EXACT_BITS_A_KEY = 1024;
  private static final int MOST_EXACT_BITS = 1 << 26;

  private final List<Vector> cells;
  private final int count;

  /** The values' first {@link SortOrder#word}s in order, or if they are many, the two ends. */
  private final long[] words;

  /** Whether a bit stands for one integer, counted from the least, rather than for a hash. */
  private final boolean exact;

  private final long[] bits;

  /** The vectors are at least one, and of one form. */
  KeyFilter(List<Vector> cells) {
    count = cells.stream().mapToInt(Vector::size).sum();
    this.cells = count <= MOST_LISTED ? cells : List.of();
    words = count <= MOST_LISTED ? allWords(cells) : ends(cells);
    long range = words.length == 0 ? -1 : words[words.length - 1] - words[0];
    exact =
        cells.getFirst().form() == VectorForm.INTEGER
            && range >= 0
            && range < Math.min((long) MOST_EXACT_BITS_A_KEY * count, MOST_EXACT_BITS);
    long size = exact ? range + 1 : 2L * HASHED_BITS_A_KEY * Integer.highestOneBit(count | 64);
    bits = new long[(int) Math.ceilDiv(size, Long.SIZE)];
    for (Vector part : cells) {
      long[] places = places(part);
      for (int row = 0; row < part.size(); row++) {
        if (!part.isNull(row)) {
          long place = exact ? places[row] - words[0] : places[row];
          bits[(int) (place >>> 6)] |= 1L << place;
        }
      }
    }
  }

  /** The values that the column can hold, if they are few. */
  Optional<List<Object>> listed(Column column) {
    if (count > MOST_LISTED) {
      return Optional.empty();
    }
    Set<Object> values = new HashSet<>();
    for (Vector part : cells) {
      for (int row = 0; row < part.size(); row++) {
        try {
          Object value = Ordering.representative(part.get(row));
          if (value != null) {
            values.add(Casts.toColumn(value, column.type()));
          }
        } catch (BadValueException noRowHasIt) {
          // It is left out.
        }
      }
    }
    return Optional.of(List.copyOf(values));
  }

  /** At least the rows that have one of the values in the column; see {@link ScanHint}. */
  Batch narrow(Batch batch, int column, boolean byValue) {
    if (batch.size() == 0 || ((exact || !byValue) && !mayHold(batch.statistics(), column))) {
      return batch.slice(0, 0);
    }
    long[] places = places(batch.column(column));
    long least = exact ? words[0] : 0;
    long size = (long) Long.SIZE * bits.length;
    int[] rows = new int[batch.size()];
    int kept = 0;
    for (int row = 0; row < rows.length; row++) {
      long place = places[row] - least;
      if (place >= 0 && place < size) {
        rows[kept] = row;
        kept += (int) (bits[(int) (place >>> 6)] >>> place) & 1;
      }
    }
    // Dropping a few rows would cost more than it saves.
    return kept >= rows.length - (byValue ? 0 : rows.length / 4) ? batch : batch.select(rows, kept);
  }

  private boolean mayHold(Batch.Statistics statistics, int column) {
    if (count > MOST_LISTED && words.length > 0) {
      return statistics.mayHold(column, unsigned(0), unsigned(1));
    }
    int first = BinarySearch.firstOf(words.length, i -> statistics.mayHold(column, 0, unsigned(i)));
    return first < words.length && statistics.mayHold(column, unsigned(first), -1);
  }

  /** With its top bit flipped, a word compares as a signed number, and an integer's is itself. */
  private long unsigned(int word) {
    return words[word] ^ Long.MIN_VALUE;
  }

  private long[] places(Vector part) {
    if (exact) {
      return part.values();
    }
    long[] hashes = KeyHashes.of(new Vector[] {part}, 0, part.size());
    int shift = Long.numberOfLeadingZeros((long) Long.SIZE * bits.length) + 1;
    for (int row = 0; row < hashes.length; row++) {
      hashes[row] >>>= shift;
    }
    return hashes;
  }

  private static long[] allWords(List<Vector> cells) {
    LongStream.Builder words = LongStream.builder();
    for (Vector part : cells) {
      for (int row = 0; row < part.size(); row++) {
        if (!part.isNull(row)) {
          words.add(SortOrder.word(part, row, 0) ^ Long.MIN_VALUE);
        }
      }
    }
    return words.build().sorted().toArray();
  }

  private static long[] ends(List<Vector> cells) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (Vector part : cells) {
      for (int row = 0; row < part.size(); row++) {
        if (!part.isNull(row)) {
          long word = SortOrder.word(part, row, 0) ^ Long.MIN_VALUE;
          least = Math.min(least, word);
          greatest = Math.max(greatest, word);
        }
      }
    }
    return least > greatest ? new long[0] : new long[] {least, greatest};
  }
}
