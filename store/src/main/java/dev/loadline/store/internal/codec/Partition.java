package dev.loadline.store.internal.codec;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * One slice of a table: its rows with one value in the partition column, as that value's key cell.
 * A table without that column is one slice, with no bytes.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Partition(int table, byte[] cell) implements Comparable<Partition> {

  /** Sorts before each of the table's partitions, and after every earlier table's. */
  public static Partition firstOf(int table) {
    return new Partition(table, new byte[0]);
  }

  @Override
  public int compareTo(Partition other) {
    return table != other.table
        ? Integer.compare(table, other.table)
        : Arrays.compareUnsigned(cell, other.cell);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Partition partition && compareTo(partition) == 0;
  }

  @Override
  public int hashCode() {
    return 31 * table + Arrays.hashCode(cell);
  }

  @Override
  public String toString() {
    return table + "/" + HexFormat.of().formatHex(cell);
  }
}
