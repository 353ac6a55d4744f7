package dev.loadline.store.internal.aggregate;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the different keys of rows from 0, in the order in which they first come. Null equals
 * null, NaN equals NaN, and -0.0 is 0.0.
 *
 * <p>A key is a few longs, its words: one for each column, or two for a form with extras. Each step
 * of a look-up is a short loop over the whole batch, so the processor overlaps its cache misses.
 */
public final class GroupTable {
  /**
   * A null's word. It is drawn at random, so a value has one chance in 2^64 of being taken for it.
   */
  private static final long NULL = WordHash.mix(WordHash.SECRET, 1) | 0x80;

  private static final int SPARSE_SLOTS = 1 << 14;

  private final List<ColumnType> types;
  private final @Nullable TextCodes[] texts;
  private final int[] firstWords;
  private final int width;

  /** The words of group g start at {@code (g + 1) * width}. */
  private long[] keys;

  /**
   * Each has 1 + a group in the bits that number the slots, and above them some of its hash. Or it
   * is 0.
   */
  private int[] slots = new int[16];

  private int size;

  public GroupTable(List<ColumnType> types) {
    this.types = types;
    texts = new TextCodes[types.size()];
    firstWords = new int[types.size()];
    int words = 0;
    for (int column = 0; column < texts.length; column++) {
      VectorForm form = VectorForm.of(types.get(column));
      texts[column] = form.hasBytes() ? new TextCodes() : null;
      firstWords[column] = words;
      words += form.hasExtra() ? 2 : 1;
    }
    width = words;
    keys = new long[4 * width];
  }

  /** Each row's hash, which is the same for equal keys in any table and process. */
  public static long[] hashes(Vector[] columns, int rows) {
    long[] hashes = new long[rows];
    for (Vector column : columns) {
      long[] values = column.form() == VectorForm.REAL ? canonical(column, rows) : column.values();
      for (int row = 0; row < rows; row++) {
        long value = values[row];
        if (column.isNull(row)) {
          hashes[row] = WordHash.mix(hashes[row], -1);
        } else if (column.form().hasBytes()) {
          hashes[row] =
              WordHash.of(hashes[row], column.bytes(), Vector.start(value), Vector.end(value));
        } else {
          long hash = WordHash.mix(hashes[row] + 1, value);
          hashes[row] = column.form().hasExtra() ? WordHash.mix(hash, column.extras()[row]) : hash;
        }
      }
    }
    return hashes;
  }

  public int size() {
    return size;
  }

  public List<ColumnType> types() {
    return types;
  }

  /** Each row's group, which is new if its key is. */
  public int[] add(Vector[] columns, int rows) {
    if (width == 0) {
      size = Math.max(size, Math.min(rows, 1));
      return new int[rows];
    }
    return lookUp(columns, rows, true);
  }

  /** Each row's group, or -1. While nothing is added, any number of threads may ask at once. */
  public int[] find(Vector[] columns, int rows) {
    if (width == 0) {
      int[] groups = new int[rows];
      Arrays.fill(groups, size - 1);
      return groups;
    }
    return lookUp(columns, rows, false);
  }

  /** One column of the keys of the first {@code count} of these groups. */
  public Vector key(int column, int[] groups, int count) {
    ColumnType type = types.get(column);
    TextCodes codes = texts[column];
    long[] values = new long[count];
    long[] extras = VectorForm.of(type).hasExtra() ? new long[count] : null;
    boolean[] nulls = null;
    for (int i = 0; i < count; i++) {
      int at = (groups[i] + 1) * width + firstWords[column];
      if (keys[at] == NULL) {
        nulls = nulls == null ? new boolean[count] : nulls;
        nulls[i] = true;
      } else {
        values[i] = keys[at];
      }
      if (extras != null) {
        extras[i] = keys[at + 1];
      }
    }
    if (codes == null) {
      return new Vector(type, values, extras, null, nulls);
    }
    Vector spans = new Vector(type, count);
    for (long code : values) {
      codes.write(code, spans);
    }
    return new Vector(type, spans.values(), null, spans.bytes(), nulls);
  }

  public long heapBytes() {
    long bytes = 128 + 8L * keys.length + 4L * slots.length;
    for (TextCodes codes : texts) {
      bytes += codes == null ? 0 : codes.heapBytes();
    }
    return bytes;
  }

  private int[] lookUp(Vector[] columns, int rows, boolean adding) {
    long[][] words = wordsOf(columns, rows, adding);
    int[] groups = candidates(words, rows);
    for (int word = 0; word < width; word++) {
      confirm(groups, words[word], word);
    }
    for (int row = 0; row < rows; row++) {
      int found = groups[row];
      groups[row] = found > 0 ? found - 1 : found == 0 && !adding ? -1 : probe(words, row, adding);
    }
    return groups;
  }

  /** For each row, 1 + the first group with what a slot holds of its hash, or 0 for none. */
  private int[] candidates(long[][] words, int rows) {
    long[] hashes = new long[rows];
    for (int word = 0; word < width; word++) {
      long[] own = words[word];
      long seed = word == 0 ? WordHash.SECRET : 0;
      for (int row = 0; row < rows; row++) {
        hashes[row] = WordHash.mix(hashes[row] ^ seed, own[row]);
      }
    }
    int[] table = slots;
    int mask = table.length - 1;
    int shift = Long.numberOfLeadingZeros((long) mask);
    int[] found = new int[rows];
    for (int row = 0; row < rows; row++) {
      found[row] = table[(int) (hashes[row] >>> shift)];
    }
    for (int row = 0; row < rows; row++) {
      int entry = found[row];
      int tag = tagOf(hashes[row], mask);
      for (int slot = (int) (hashes[row] >>> shift); (entry & ~mask) != tag && entry != 0; ) {
        slot = (slot + 1) & mask;
        entry = table[slot];
      }
      found[row] = entry & mask;
    }
    return found;
  }

  private static int tagOf(long hash, int mask) {
    return (int) hash & ~mask;
  }

  /** Sets the sign bit of each candidate whose key has another word than its row. */
  private void confirm(int[] candidates, long[] words, int word) {
    long[] known = keys;
    int stride = width;
    for (int row = 0; row < candidates.length; row++) {
      int candidate = candidates[row];
      long difference = known[(candidate & Integer.MAX_VALUE) * stride + word] ^ words[row];
      candidates[row] =
          candidate
              | ((int) ((difference | -difference) >>> Integer.SIZE)
                  & -candidate
                  & Integer.MIN_VALUE);
    }
  }

  private int probe(long[][] words, int row, boolean adding) {
    long hash = WordHash.SECRET;
    for (long[] word : words) {
      hash = WordHash.mix(hash, word[row]);
    }
    int mask = slots.length - 1;
    int tag = tagOf(hash, mask);
    int slot = (int) (hash >>> Long.numberOfLeadingZeros((long) mask));
    for (; slots[slot] != 0; slot = (slot + 1) & mask) {
      if ((slots[slot] & ~mask) == tag && isKey(slots[slot] & mask, words, row)) {
        return (slots[slot] & mask) - 1;
      }
    }
    if (!adding) {
      return -1;
    }
    slots[slot] = tag | ++size;
    if ((size + 1L) * width > keys.length) {
      keys = Arrays.copyOf(keys, Math.multiplyExact(2, keys.length));
    }
    for (int word = 0; word < width; word++) {
      keys[size * width + word] = words[word][row];
    }
    if (isCrowded(size, slots.length)) {
      rehash(2 * slots.length);
    }
    return size - 1;
  }

  private boolean isKey(int entry, long[][] words, int row) {
    int same = 0;
    while (same < width && keys[entry * width + same] == words[same][row]) {
      same++;
    }
    return same == width;
  }

  /** A small table is kept so empty that nearly every key is in its first slot. */
  private static boolean isCrowded(int groups, int slotCount) {
    return (slotCount < SPARSE_SLOTS ? 32L : 2L) * groups > slotCount;
  }

  private void rehash(int slotCount) {
    int[] table = new int[slotCount];
    int shift = Long.numberOfLeadingZeros(slotCount - 1L);
    for (int entry = 1; entry <= size; entry++) {
      long hash = WordHash.SECRET;
      for (int word = 0; word < width; word++) {
        hash = WordHash.mix(hash, keys[entry * width + word]);
      }
      int slot = (int) (hash >>> shift);
      while (table[slot] != 0) {
        slot = (slot + 1) & (slotCount - 1);
      }
      table[slot] = tagOf(hash, slotCount - 1) | entry;
    }
    slots = table;
  }

  private long[][] wordsOf(Vector[] columns, int rows, boolean adding) {
    long[][] words = new long[width][];
    for (int column = 0; column < columns.length; column++) {
      Vector cells = columns[column];
      TextCodes codes = texts[column];
      long[] values =
          codes != null
              ? codes.codesOf(cells, rows, adding)
              : cells.form() == VectorForm.REAL ? canonical(cells, rows) : cells.values();
      words[firstWords[column]] = whereNull(cells.nulls(), NULL, values, rows);
      if (cells.form().hasExtra()) {
        words[firstWords[column] + 1] = whereNull(cells.nulls(), 0, cells.extras(), rows);
      }
    }
    return words;
  }

  private static long[] whereNull(boolean @Nullable [] nulls, long word, long[] values, int rows) {
    if (nulls == null) {
      return values;
    }
    long[] words = new long[rows];
    for (int row = 0; row < rows; row++) {
      words[row] = nulls[row] ? word : values[row];
    }
    return words;
  }

  private static long[] canonical(Vector reals, int rows) {
    long[] bits = new long[rows];
    for (int row = 0; row < rows; row++) {
      // Adding zero turns -0.0 into 0.0.
      bits[row] = Double.doubleToLongBits(reals.realAt(row) + 0.0);
    }
    return bits;
  }
}
