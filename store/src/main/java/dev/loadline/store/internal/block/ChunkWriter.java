package dev.loadline.store.internal.block;

import dev.loadline.store.internal.batch.SortOrder;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.bytes.ByteSink;
import org.jspecify.annotations.Nullable;

/**
 * Packs columns as {@link Chunk}s. It uses its work arrays again, so that they stay in the
 * processor's cache. For one thread at a time.
 */
public final class ChunkWriter {

  private final ByteSink out = new ByteSink(256);
  private final ByteSink texts = new ByteSink(0);
  private final Dictionary dictionary = new Dictionary();
  private long[] numbers = {};

  // Of the column at hand. With their top bits flipped, words compare as signed numbers.
  private long least;
  private long greatest;

  PackedColumn pack(Vector column, boolean inKey) {
    int rows = column.size();
    boolean[] nulls = column.nulls();
    out.truncate(0);
    least = Long.MAX_VALUE;
    greatest = Long.MIN_VALUE;
    boolean hasNulls = PackedLongs.writeFlags(out, nulls, rows);
    switch (column.form()) {
      case INTEGER, TIME -> {
        bound(column.values(), rows, nulls);
        PackedLongs.write(out, column.values(), rows, least, greatest);
      }
      case WIDE -> {
        bound(column.extras(), rows, nulls);
        PackedLongs.write(out, column.values(), rows, nulls);
      }
      case REAL -> writeReals(column, inKey);
      case TEXT -> writeTexts(column);
      case ARRAY -> writeArrays(column);
    }
    if (column.form().hasExtra()) {
      PackedLongs.write(out, column.extras(), rows, nulls);
    }
    out.putLow(0, PackedLongs.PADDING);
    return new PackedColumn(
        column.type(), out.toArray(), hasNulls, least ^ Long.MIN_VALUE, greatest ^ Long.MIN_VALUE);
  }

  private long[] numbers(int count) {
    numbers = numbers.length < count ? new long[count] : numbers;
    return numbers;
  }

  private void bound(long[] words, int count, boolean @Nullable [] skipped) {
    least = PackedLongs.least(words, count, skipped);
    greatest = PackedLongs.greatest(words, count, skipped);
  }

  private void writeReals(Vector column, boolean inKey) {
    int rows = column.size();
    long[] bits = column.values();
    long[] words = numbers(rows);
    for (int row = 0; row < rows; row++) {
      words[row] = SortOrder.realWord(bits[row]) ^ Long.MIN_VALUE;
    }
    bound(words, rows, column.nulls());
    PackedDoubles.write(out, inKey ? withOneZero(column) : bits, rows, column.nulls(), words);
  }

  /** In a key, -0.0 is 0.0. */
  private static long[] withOneZero(Vector reals) {
    long[] bits = new long[reals.size()];
    for (int row = 0; row < bits.length; row++) {
      bits[row] = Double.doubleToLongBits(reals.realAt(row) + 0.0);
    }
    return bits;
  }

  private void writeTexts(Vector column) {
    long[] work = numbers(column.size());
    boolean repeats = dictionary.encode(column, work);
    long[] spans = repeats ? dictionary.spans() : column.values();
    int count = repeats ? dictionary.size() : column.size();
    out.putLow(repeats ? count : 0, Short.BYTES);
    if (repeats) {
      PackedLongs.write(out, work, column.size(), 0, count - 1);
    }
    PackedTexts.write(out, column.bytes(), spans, count, work, texts);
    if (column.nulls() == null) {
      boundTexts(column.bytes(), spans, count, null);
    } else {
      boundTexts(column.bytes(), column.values(), column.size(), column.nulls());
    }
  }

  private void boundTexts(byte[] bytes, long[] spans, int count, boolean @Nullable [] skipped) {
    long[] words = numbers(count);
    for (int i = 0; i < count; i++) {
      words[i] =
          SortOrder.textWord(bytes, Vector.start(spans[i]), Vector.end(spans[i])) ^ Long.MIN_VALUE;
    }
    bound(words, count, skipped);
  }

  private void writeArrays(Vector column) {
    int rows = column.size();
    long[] elements = new long[Math.toIntExact(column.spannedBytes() / Long.BYTES)];
    long[] ends = numbers(Math.max(rows, elements.length));
    byte[] bytes = column.bytes();
    int count = 0;
    for (int row = 0; row < rows; row++) {
      long span = column.values()[row];
      for (int at = Vector.start(span), end = Vector.end(span); at < end; at += Long.BYTES) {
        elements[count++] = BigEndian.longAt(bytes, at);
      }
      ends[row] = count;
      if (!column.isNull(row)) {
        least = Long.MIN_VALUE;
        greatest = Long.MIN_VALUE;
      }
    }
    PackedEnds.write(out, ends, rows);
    PackedDoubles.write(out, elements, count, null, numbers);
  }
}
