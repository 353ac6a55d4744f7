package dev.loadline.bench;

import java.util.List;

/**
 * A day's rows in each table, as digests that do not depend on their order.
 *
 * @param trades of every column
 */
record Holdings(Digest trades, Digest availability, Digest bookTotals) {

  /** A number of rows, and the sum of their hashes. */
  record Digest(long rows, long hashes) {

    static final Digest EMPTY = new Digest(0, 0);

    /** Adds a row, given as the text of its cells. */
    Digest with(List<String> cells) {
      long hash = 0;
      for (String cell : cells) {
        hash = Long.rotateLeft((hash + cell.hashCode()) * 0x9E3779B97F4A7C15L, 29);
      }
      return new Digest(rows + 1, hashes + hash);
    }
  }
}
