package dev.loadline.store.internal.block;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.batch.VectorForm;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.codec.Cells;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One column of a block, as {@link ChunkWriter} packs it. It decodes any stretch of rows, or one
 * cell, without the others. Any thread may read it. Damage is an unchecked exception, for the block
 * to explain.
 *
 * <pre>
 * chunk:      [nulls:{@link PackedLongs}][values][padding:8]
 * integer:    [PackedLongs]
 * time, wide: [PackedLongs][extras:PackedLongs]
 * real:       [{@link PackedDoubles}]
 * text:       [0:2][{@link PackedTexts}], or [different texts:2][codes:PackedLongs][PackedTexts]
 * array:      [{@link PackedEnds}][all elements:PackedDoubles]
 * </pre>
 */
final class Chunk {

  /** They take 1 GiB, which is more than any block holds. */
  private static final int MOST_ELEMENTS = 1 << 27;

  private final ColumnType type;
  private final VectorForm form;
  private final int packedBytes;
  private final PackedLongs nulls;
  private final Values values;

  /** The part of a chunk that depends on its form. */
  private interface Values {

    Vector decode(int from, int to, boolean @Nullable [] nulls);

    Vector select(int[] rows, boolean @Nullable [] nulls);

    void writeCell(int row, ByteSink out, boolean inKey);

    default int unpackedBytes() {
      return 0;
    }
  }

  Chunk(byte[] packed, ColumnType type, int rows) {
    this.type = type;
    form = VectorForm.of(type);
    packedBytes = packed.length;
    ByteBuffer in = ByteBuffer.wrap(packed, 0, packed.length - PackedLongs.PADDING);
    nulls = new PackedLongs(in, rows);
    values =
        switch (form) {
          case INTEGER, TIME, WIDE -> new Numbers(in, rows);
          case REAL -> new Reals(in, rows);
          case TEXT -> new Texts(in, rows);
          case ARRAY -> new DoubleArrays(in, rows);
        };
  }

  int heapBytes() {
    return 200 + packedBytes + values.unpackedBytes();
  }

  Vector decode(int from, int to) {
    return zeroedWhereNull(values.decode(from, to, nulls.decodeFlags(from, to)));
  }

  Vector select(int[] rows) {
    return zeroedWhereNull(values.select(rows, nulls.selectFlags(rows)));
  }

  private Vector zeroedWhereNull(Vector vector) {
    boolean[] flags = vector.nulls();
    for (int row = 0; flags != null && row < flags.length; row++) {
      vector.values()[row] &= flags[row] ? 0 : -1;
      if (form.hasExtra()) {
        vector.extras()[row] &= flags[row] ? 0 : -1;
      }
    }
    return vector;
  }

  /** Says whether the cell has a value. */
  boolean writeCell(int row, ByteSink out, boolean inKey) {
    if (nulls.get(row) != 0) {
      out.put(Cells.NULL);
      return false;
    }
    values.writeCell(row, out, inKey);
    return true;
  }

  private final class Numbers implements Values {

    private final PackedLongs numbers;
    private final @Nullable PackedLongs extras;

    Numbers(ByteBuffer in, int rows) {
      numbers = new PackedLongs(in, rows);
      extras = form.hasExtra() ? new PackedLongs(in, rows) : null;
    }

    @Override
    public Vector decode(int from, int to, boolean @Nullable [] nulls) {
      return new Vector(
          type,
          numbers.decode(from, to),
          extras == null ? null : extras.decode(from, to),
          null,
          nulls);
    }

    @Override
    public Vector select(int[] rows, boolean @Nullable [] nulls) {
      return new Vector(
          type, numbers.select(rows), extras == null ? null : extras.select(rows), null, nulls);
    }

    @Override
    public void writeCell(int row, ByteSink out, boolean inKey) {
      RowCodec.writeNumber(out, form, numbers.get(row), extras == null ? 0 : extras.get(row));
    }
  }

  private final class Reals implements Values {

    private final PackedDoubles reals;

    Reals(ByteBuffer in, int rows) {
      reals = new PackedDoubles(in, rows);
    }

    @Override
    public Vector decode(int from, int to, boolean @Nullable [] nulls) {
      return new Vector(type, reals.decode(from, to), null, null, nulls);
    }

    @Override
    public Vector select(int[] rows, boolean @Nullable [] nulls) {
      long[] bits = new long[rows.length];
      Arrays.setAll(bits, i -> reals.get(rows[i]));
      return new Vector(type, bits, null, null, nulls);
    }

    @Override
    public void writeCell(int row, ByteSink out, boolean inKey) {
      Cells.putReal(out, Double.longBitsToDouble(reals.get(row)), inKey);
    }
  }

  private final class Texts implements Values {

    private final int different;
    private final @Nullable PackedLongs codes;
    private final PackedTexts texts;

    Texts(ByteBuffer in, int rows) {
      different = in.getChar();
      codes = different == 0 ? null : new PackedLongs(in, rows);
      texts = new PackedTexts(in, different == 0 ? rows : different);
    }

    @Override
    public Vector decode(int from, int to, boolean @Nullable [] nulls) {
      if (codes == null) {
        long[] spans = new long[to - from];
        return new Vector(type, spans, null, texts.decode(from, spans), nulls);
      }
      return textsOf(codes.decode(from, to), nulls);
    }

    @Override
    public Vector select(int[] rows, boolean @Nullable [] nulls) {
      return codes == null
          ? fewTextsOf(Arrays.stream(rows).asLongStream().toArray(), nulls)
          : textsOf(codes.select(rows), nulls);
    }

    /** It turns the codes into spans. */
    private Vector textsOf(long[] spans, boolean @Nullable [] nulls) {
      if (spans.length < different / 4) {
        return fewTextsOf(spans, nulls);
      }
      long[] dictionary = new long[different];
      byte[] bytes = texts.decode(0, dictionary);

      for (int row = 0; row < spans.length; row++) {
        spans[row] = dictionary[(int) spans[row]];
      }
      return new Vector(type, spans, null, bytes, nulls);
    }

    /** Leaves the rest of the dictionary alone. */
    private Vector fewTextsOf(long[] spans, boolean @Nullable [] nulls) {
      ByteSink bytes = new ByteSink(16 * (spans.length + 1));
      for (int row = 0; row < spans.length; row++) {
        byte[] text = texts.get((int) spans[row]);
        spans[row] = Vector.span(bytes.size(), bytes.size() + text.length);
        bytes.put(text, 0, text.length);
      }
      return new Vector(type, spans, null, bytes.array(), nulls);
    }

    @Override
    public void writeCell(int row, ByteSink out, boolean inKey) {
      byte[] text = texts.get(codes == null ? row : (int) codes.get(row));
      Cells.putText(out, text, 0, text.length, inKey);
    }

    @Override
    public int unpackedBytes() {
      return texts.unpackedBytes();
    }
  }

  private final class DoubleArrays implements Values {

    private final PackedEnds ends;
    private final PackedDoubles elements;

    DoubleArrays(ByteBuffer in, int rows) {
      ends = new PackedEnds(in, rows);
      if (ends.total() > MOST_ELEMENTS) {
        throw new IllegalArgumentException("its counts are impossible");
      }
      elements = new PackedDoubles(in, ends.total());
    }

    @Override
    public Vector decode(int from, int to, boolean @Nullable [] nulls) {
      return select(IntStream.range(from, to).toArray(), nulls);
    }

    @Override
    public Vector select(int[] rows, boolean @Nullable [] nulls) {
      int count = Arrays.stream(rows).map(row -> ends.start(row + 1) - ends.start(row)).sum();
      ByteSink bytes = new ByteSink(Long.BYTES * (count + 1));
      long[] spans = new long[rows.length];
      for (int i = 0; i < rows.length; i++) {
        int start = bytes.size();
        for (int at = ends.start(rows[i]), end = ends.start(rows[i] + 1); at < end; at++) {
          bytes.putLow(elements.get(at), Long.BYTES);
        }
        spans[i] = Vector.span(start, bytes.size());
      }
      return new Vector(type, spans, null, bytes.array(), nulls);
    }

    @Override
    public void writeCell(int row, ByteSink out, boolean inKey) {
      RowCodec.writeCell(out, decode(row, row + 1, null), 0, inKey);
    }
  }
}
