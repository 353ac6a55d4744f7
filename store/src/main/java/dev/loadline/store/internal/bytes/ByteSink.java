package dev.loadline.store.internal.bytes;

import java.util.Arrays;

/** A byte array that grows as it is written. Numbers are big-endian. */
public final class ByteSink {

  /** Up to so many bytes are copied quickest if both arrays have room for all of them. */
  public static final int SHORT = 2 * Long.BYTES;

  private byte[] bytes;
  private int size;

  public ByteSink(int capacity) {
    bytes = new byte[capacity];
  }

  /** Takes over an array whose first bytes are written. */
  public ByteSink(byte[] bytes, int size) {
    this.bytes = bytes;
    this.size = size;
  }

  /** The backing array, which the next write may replace. */
  public byte[] array() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  public void put(int oneByte) {
    reserve(1);
    bytes[size++] = (byte) oneByte;
  }

  public void put(byte[] source, int from, int to) {
    reserve(to - from);
    size = copy(source, from, to, bytes, size);
  }

  /** Gives the end of the copy. It may overwrite {@link #SHORT} bytes from its start on. */
  public static int copy(byte[] source, int from, int to, byte[] target, int at) {
    if (to - from <= SHORT && from <= source.length - SHORT && at <= target.length - SHORT) {
      // Two moves take less than a call that has to look at the length.
      BigEndian.putLong(target, at, BigEndian.longAt(source, from));
      BigEndian.putLong(target, at + Long.BYTES, BigEndian.longAt(source, from + Long.BYTES));
    } else {
      System.arraycopy(source, from, target, at, to - from);
    }
    return at + to - from;
  }

  /** Writes the number's lowest {@code count} bytes, of at most eight. */
  public void putLow(long number, int count) {
    reserve(Long.BYTES);
    BigEndian.putLong(bytes, size, number << (8 * (Long.BYTES - count)));
    size += count;
  }

  /** As {@link #put(int)} and then {@link #putLow}. */
  public void putTagged(int tag, long number, int count) {
    reserve(1 + Long.BYTES);
    bytes[size] = (byte) tag;
    BigEndian.putLong(bytes, size + 1, number << (8 * (Long.BYTES - count)));
    size += 1 + count;
  }

  /** Writes seven bits a byte, lowest first; a set top bit says that more follow. */
  public void putVarint(int number) {
    int rest = number;
    while (rest >= 0x80) {
      put(rest | 0x80);
      rest >>>= 7;
    }
    put(rest);
  }

  /** Makes room for this many more bytes in {@link #array}. */
  public void reserve(int more) {
    if (more > bytes.length - size) {
      grow(more);
    }
  }

  private void grow(int more) {
    bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), bytes.length * 2));
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  /** Reads what {@link #putVarint} wrote. */
  public static int varintAt(byte[] source, int at) {
    if (source[at] >= 0) {
      return source[at];
    }
    int number = 0;
    for (int i = at, shift = 0; ; i++, shift += 7) {
      number |= (source[i] & 0x7F) << shift;
      if (source[i] >= 0) {
        return number;
      }
    }
  }

  public static int varintSize(int number) {
    return number >>> 7 == 0 ? 1 : (38 - Integer.numberOfLeadingZeros(number)) / 7;
  }
}
