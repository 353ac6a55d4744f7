package dev.loadline.connectors.internal.parquet;

import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.reader.ColumnReader;
import java.util.Arrays;

/**
 * One column's stored values in one batch, by their place. Hardwood gives each batch arrays of its
 * own, so any thread may read these after the reader has moved on.
 */
final class LeafValues {

  private static final int[] NO_OFFSETS = {};

  private final Object array;
  private final int[] offsets;

  LeafValues(ColumnReader reader) {
    PhysicalType type = reader.getColumnSchema().type();
    array =
        switch (type) {
          case BOOLEAN -> reader.getBooleans();
          case INT32 -> reader.getInts();
          case INT64 -> reader.getLongs();
          case FLOAT -> reader.getFloats();
          case DOUBLE -> reader.getDoubles();
          case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> reader.getBinaryValues();
        };
    offsets = array instanceof byte[] ? reader.getBinaryOffsets() : NO_OFFSETS;
  }

  boolean truth(int at) {
    return ((boolean[]) array)[at];
  }

  long whole(int at) {
    return array instanceof int[] ints ? ints[at] : ((long[]) array)[at];
  }

  float single(int at) {
    return ((float[]) array)[at];
  }

  double[] doubles() {
    return (double[]) array;
  }

  /** The bytes of all the values, one after another. */
  byte[] bytes() {
    return (byte[]) array;
  }

  /** Where a value begins in the {@link #bytes}, and the one before it ends. */
  int start(int at) {
    return offsets[at];
  }

  byte[] copy(int at) {
    return Arrays.copyOfRange(bytes(), offsets[at], offsets[at + 1]);
  }
}
