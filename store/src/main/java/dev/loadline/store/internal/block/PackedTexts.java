package dev.loadline.store.internal.block;

import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.bytes.ByteSink;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;

/**
 * Texts, less the start that they all share. Digits take half a byte, and long texts are
 * compressed.
 *
 * <pre>
 * [prefix's length:1][prefix][{@link PackedEnds}][packing:4][the rest of each text]
 * packing: 0 for none, LZ4's length, or -1 for {@link HalfBytes}
 * </pre>
 */
final class PackedTexts {

  private static final int LONGEST_PREFIX = 127;

  /** In shorter texts, LZ4 finds too little to pay for its time. */
  private static final int COMPRESSED_MEAN_LENGTH = 7;

  private final byte[] prefix;
  private final PackedEnds ends;
  private final byte[] bytes;
  private final int start;

  @SuppressWarnings("ByteBufferBackingArray") // It wraps a whole array.
  PackedTexts(ByteBuffer in, int count) {
    prefix = new byte[in.get() & LONGEST_PREFIX];
    in.get(prefix);
    ends = new PackedEnds(in, count);
    int packing = in.getInt();
    if (packing != 0 && packing != -1) {
      bytes = Lz4.decompress(in.array(), in.position(), packing, ends.total());
    } else {
      bytes = packing == 0 ? in.array() : HalfBytes.read(in.array(), in.position(), ends.total());
    }
    start = packing == 0 ? in.position() : 0;
    Objects.checkFromIndexSize(start, ends.total(), bytes.length);
  }

  /** It overwrites the {@code rests}, and as many {@code ends} as there are texts. */
  static void write(
      ByteSink out, byte[] bytes, long[] spans, int count, long[] ends, ByteSink rests) {
    int shared = sharedLength(bytes, spans, count);
    out.put(shared);
    out.put(bytes, Vector.start(spans[0]), Vector.start(spans[0]) + shared);

    int total = 0;
    for (int i = 0; i < count; i++) {
      total += Vector.end(spans[i]) - Vector.start(spans[i]) - shared;
      ends[i] = total;
    }
    rests.truncate(0);
    rests.reserve(total + ByteSink.SHORT);
    byte[] plain = rests.array();
    for (int i = 0, at = 0; i < count; i++) {
      at = ByteSink.copy(bytes, Vector.start(spans[i]) + shared, Vector.end(spans[i]), plain, at);
    }
    PackedEnds.write(out, ends, count);
    byte[] compressed = total / count < COMPRESSED_MEAN_LENGTH ? null : Lz4.compress(plain, total);
    boolean inHalves = total >= 2 * Long.BYTES && HalfBytes.fit(plain, total);
    int otherwise = inHalves ? HalfBytes.packedLength(total) : total;
    if (compressed != null && compressed.length < otherwise - otherwise / 8) {
      out.putLow(compressed.length, Integer.BYTES);
      out.put(compressed, 0, compressed.length);
    } else if (inHalves) {
      out.putLow(-1, Integer.BYTES);
      HalfBytes.write(out, plain, total);
    } else {
      out.putLow(0, Integer.BYTES);
      out.put(plain, 0, total);
    }
  }

  /** The heap that it takes besides the chunk. */
  int unpackedBytes() {
    return start == 0 ? bytes.length : 0;
  }

  byte[] get(int index) {
    int from = ends.start(index);
    int length = ends.start(index + 1) - from;
    byte[] text = Arrays.copyOf(prefix, prefix.length + length);
    System.arraycopy(bytes, start + from, text, prefix.length, length);
    return text;
  }

  /** Gives the bytes, and fills in a span for each text from this one on. */
  byte[] decode(int from, long[] spans) {
    int at = ends.start(from);
    int length = ends.start(from + spans.length) - at + prefix.length * spans.length;
    ByteSink texts = new ByteSink(length + 2 * Long.BYTES);
    byte[] padded = Arrays.copyOf(prefix, prefix.length + 2 * Long.BYTES);
    for (int i = 0; i < spans.length; i++) {
      int begin = texts.size();
      int end = ends.start(from + i + 1);
      Objects.checkFromToIndex(at, end, bytes.length);
      texts.put(padded, 0, prefix.length);
      texts.put(bytes, start + at, start + end);
      spans[i] = Vector.span(begin, texts.size());
      at = end;
    }
    return texts.array();
  }

  private static int sharedLength(byte[] bytes, long[] spans, int count) {
    int first = Vector.start(spans[0]);
    int shared = Math.min(Vector.end(spans[0]) - first, LONGEST_PREFIX);
    long firstHead = BigEndian.leading(bytes, first, first + shared);
    long firstTail = BigEndian.leading(bytes, first + Long.BYTES, first + shared);
    long heads = 0;
    long tails = 0;
    for (int i = count - 1; i > 0 && heads >>> 56 == 0; i--) {
      int from = Vector.start(spans[i]);
      int to = Vector.end(spans[i]);
      shared = Math.min(shared, to - from);
      heads |= firstHead ^ BigEndian.leading(bytes, from, to);
      tails |= firstTail ^ BigEndian.leading(bytes, from + Long.BYTES, to);
    }
    if (heads != 0 || tails != 0) {
      int sameBits =
          Long.numberOfLeadingZeros(heads) + (heads == 0 ? Long.numberOfLeadingZeros(tails) : 0);
      return Math.min(shared, sameBits / Byte.SIZE);
    }
    for (int i = count - 1; i > 0 && shared > 2 * Long.BYTES; i--) {
      int from = Vector.start(spans[i]);
      int mismatch = Arrays.mismatch(bytes, first, first + shared, bytes, from, from + shared);
      shared = mismatch < 0 ? shared : mismatch;
    }
    return shared;
  }
}
