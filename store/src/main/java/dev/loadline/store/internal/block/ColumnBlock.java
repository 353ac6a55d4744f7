package dev.loadline.store.internal.block;

import dev.loadline.store.ColumnType;
import dev.loadline.store.ColumnType.Kind;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.SortOrder;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.value.BinarySearch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A block packed by column. The journal holds it in one piece. The store holds the directory and
 * each chunk apart, so that a scan fetches only those that it needs.
 *
 * <pre>
 * packed:    [directory][a {@link Chunk} for each column]
 * directory: [{@link Block.Header}][key's columns:2][columns:2][column]...[deleted:{@link PackedLongs}][padding:8]
 * column:    [kind:1][precision:1][scale:1][chunk's length:4][least:8][greatest:8]
 * </pre>
 *
 * The least and the greatest are first {@linkplain SortOrder#word words} of values that are not
 * null. The kind has 0x40 added if some are null.
 */
public final class ColumnBlock implements Block, Batch.Statistics {

  static final byte CODEC = 2;
  static final int MOST_ROWS = 8192;

  /** Fewer entries are read in place. */
  private static final int WORTH_DECODING = 32;

  private static final int COLUMNS_START = Header.BYTES + 2 * Short.BYTES;
  static final int COLUMN_BYTES = 23;
  private static final int LENGTH = 3;
  private static final int LEAST = 7;
  private static final int GREATEST = 15;
  private static final int HAS_NULLS = 0x40;

  /** By their stored codes. */
  private static final List<Kind> KINDS =
      List.of(
          Kind.STRING,
          Kind.INT,
          Kind.LONG,
          Kind.DOUBLE,
          Kind.DECIMAL,
          Kind.BOOLEAN,
          Kind.DATE,
          Kind.TIMESTAMP,
          Kind.INSTANT,
          Kind.DOUBLE_ARRAY);

  private final byte[] directory;
  private final int size;
  private final int keySize;
  private final PackedLongs deleted;
  private final int directoryBytes;
  private final @Nullable Chunk[] chunks;
  private @Nullable IntFunction<byte[]> source;
  private @Nullable KeySamples samples;

  /** With no source, the chunks follow the directory. */
  ColumnBlock(byte[] directory, @Nullable IntFunction<byte[]> source) {
    this.directory = directory;
    this.source = source;
    size = Header.of(directory).entries();
    ByteBuffer in =
        ByteBuffer.wrap(
            directory, Header.BYTES, directory.length - Header.BYTES - PackedLongs.PADDING);
    keySize = in.getChar();
    chunks = new Chunk[in.getChar()];
    if (size < 1 || size > MOST_ROWS || keySize < 1 || keySize > chunks.length) {
      throw new IllegalArgumentException("its counts are impossible");
    }
    deleted = new PackedLongs(in.position(COLUMNS_START + COLUMN_BYTES * chunks.length), size);
    directoryBytes = in.position() + PackedLongs.PADDING;
  }

  /** This block, which is in one piece, with other vectors for some columns outside the key. */
  byte[] packWith(Map<Integer, Vector> columns) {
    ChunkWriter writer = new ChunkWriter();
    Map<Integer, PackedColumn> packed = new HashMap<>();
    columns.forEach((id, column) -> packed.put(id, writer.pack(column, false)));
    ByteSink out = new ByteSink(directory.length + 4 * size * columns.size());
    out.put(directory, 0, COLUMNS_START);
    for (int id = 0, at = COLUMNS_START; id < chunks.length; id++, at += COLUMN_BYTES) {
      PackedColumn column = packed.get(id);
      if (column == null) {
        out.put(directory, at, at + COLUMN_BYTES);
      } else {
        describe(column, out);
      }
    }
    out.put(directory, out.size(), directoryBytes);
    for (int id = 0, at = directoryBytes; id < chunks.length; at += lengthOf(id++)) {
      PackedColumn column = packed.get(id);
      if (column == null) {
        out.put(directory, at, at + lengthOf(id));
      } else {
        out.put(column.chunk(), 0, column.chunk().length);
      }
    }
    return out.toArray();
  }

  /** The directory of a block that is in one piece, and then each of its chunks. */
  List<byte[]> parts() {
    List<byte[]> parts = new ArrayList<>(List.of(Arrays.copyOf(directory, directoryBytes)));
    for (int id = 0; id < chunks.length; id++) {
      parts.add(chunkBehindTheDirectory(id));
    }
    return parts;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int load() {
    int bytes = directoryBytes;
    for (int id = 0; id < chunks.length; id++) {
      bytes += chunk(id).heapBytes();
    }
    source = null;
    ByteSink key = new ByteSink(64);
    samples = new KeySamples(size, index -> keyAt(index, key).toArray());
    return bytes + samples.heapBytes();
  }

  @Override
  public Entry get(int index) {
    ByteSink out = new ByteSink(16 * chunks.length);
    writeCells(index, 0, keySize, out);
    int keyEnd = out.size();
    boolean isDeletion = deleted.get(index) != 0;
    int end = isDeletion ? keyEnd : writeCells(index, keySize, chunks.length, out);
    return new Entry(out.array(), 0, keyEnd, end, isDeletion);
  }

  @Override
  public int indexOf(byte[] key) {
    if (key.length == 0) {
      return 0;
    }
    ByteSink probe = new ByteSink(key.length + 2 * Long.BYTES);
    IntPredicate isNotBefore =
        index ->
            Arrays.compareUnsigned(keyAt(index, probe).array(), 0, probe.size(), key, 0, key.length)
                >= 0;
    return samples == null
        ? BinarySearch.firstOf(size, isNotBefore)
        : samples.indexOf(key, isNotBefore);
  }

  /** Gives the sink, with nothing but the row's key in it. */
  private ByteSink keyAt(int index, ByteSink out) {
    out.truncate(0);
    writeCells(index, 0, keySize, out);
    return out;
  }

  @Override
  public List<Entry> entries(int from, int to) {
    if (to - from < WORTH_DECODING) {
      return IntStream.range(from, to).mapToObj(this::get).toList();
    }
    Batch rows = batch(from, to, chunks.length, id -> decode(id, from, to));
    ByteSink out = new ByteSink((to - from) * 10 * chunks.length);
    Entry[] entries = new Entry[to - from];
    Arrays.setAll(entries, row -> RowCodec.toEntry(rows, row, keySize, out));
    return Arrays.asList(entries);
  }

  @Override
  public Batch batch(BlockSchema schema, int from, int to) {
    IntFunction<Vector> whole =
        id ->
            id < chunks.length
                ? requireType(decode(id, from, to), schema.types().get(id))
                : Vector.constant(schema.types().get(id), null, to - from);
    Batch.Selector some =
        (id, rows, count) ->
            id < chunks.length
                ? requireType(select(id, from, rows, count), schema.types().get(id))
                : Vector.constant(schema.types().get(id), null, count);
    return batch(from, to, schema.types().size(), Batch.Selective.of(whole, some));
  }

  private Vector select(int id, int from, int[] rows, int count) {
    Chunk chunk = chunk(id);
    int[] places = new int[count];
    Arrays.setAll(places, i -> from + rows[i]);
    return BlockDamage.checked(() -> chunk.select(places));
  }

  private static Vector requireType(Vector column, ColumnType declared) {
    if (!column.type().equals(declared)) {
      throw BlockDamage.damaged(
          new IllegalArgumentException("a column of " + declared + " holds " + column.type()));
    }
    return column;
  }

  private Batch batch(int from, int to, int width, IntFunction<Vector> columns) {
    return new Batch(to - from, width, columns, deleted.decodeFlags(from, to), this);
  }

  @Override
  public boolean mayHoldNull(int id) {
    return id >= chunks.length || (directory[COLUMNS_START + COLUMN_BYTES * id] & HAS_NULLS) != 0;
  }

  @Override
  public boolean mayHold(int id, long least, long greatest) {
    int at = COLUMNS_START + COLUMN_BYTES * id;
    return id < chunks.length
        && Long.compareUnsigned(BigEndian.longAt(directory, at + LEAST), greatest) <= 0
        && Long.compareUnsigned(BigEndian.longAt(directory, at + GREATEST), least) >= 0;
  }

  /** Gives the end of the last cell that is not null. */
  private int writeCells(int index, int fromId, int toId, ByteSink out) {
    int end = out.size();
    for (int id = fromId; id < toId; id++) {
      Chunk chunk = chunk(id);
      try {
        end = chunk.writeCell(index, out, id < keySize) ? out.size() : end;
      } catch (RuntimeException e) {
        throw BlockDamage.damaged(e);
      }
    }
    return end;
  }

  private Vector decode(int id, int from, int to) {
    Chunk chunk = chunk(id);
    return BlockDamage.checked(() -> chunk.decode(from, to));
  }

  /** Two threads may both open a chunk, which is safe to share since its fields are final. */
  private Chunk chunk(int id) {
    Chunk chunk = chunks[id];
    if (chunk == null) {
      IntFunction<byte[]> apart = source;
      byte[] packed = apart == null ? chunkBehindTheDirectory(id) : apart.apply(id);
      chunk = BlockDamage.checked(() -> new Chunk(packed, typeOf(id), size));
      chunks[id] = chunk;
    }
    return chunk;
  }

  private byte[] chunkBehindTheDirectory(int id) {
    long start = directoryBytes;
    for (int earlier = 0; earlier < id; earlier++) {
      start += lengthOf(earlier);
    }
    long from = start;
    return BlockDamage.checked(
        () -> {
          Objects.checkFromIndexSize(from, lengthOf(id), directory.length);
          return Arrays.copyOfRange(directory, (int) from, (int) from + lengthOf(id));
        });
  }

  private int lengthOf(int id) {
    return BigEndian.intAt(directory, COLUMNS_START + COLUMN_BYTES * id + LENGTH);
  }

  private ColumnType typeOf(int id) {
    int at = COLUMNS_START + COLUMN_BYTES * id;
    return new ColumnType(
        KINDS.get(directory[at] & ~HAS_NULLS), directory[at + 1], directory[at + 2]);
  }

  /** Writes a column's entry in the directory. */
  static void describe(PackedColumn column, ByteSink out) {
    out.put(KINDS.indexOf(column.type().kind()) | (column.hasNulls() ? HAS_NULLS : 0));
    out.put(column.type().precision());
    out.put(column.type().scale());
    out.putLow(column.chunk().length, Integer.BYTES);
    out.putLow(column.least(), Long.BYTES);
    out.putLow(column.greatest(), Long.BYTES);
  }
}
