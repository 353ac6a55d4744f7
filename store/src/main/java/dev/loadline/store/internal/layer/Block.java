package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.codec.ByteSink;
import dev.loadline.store.internal.codec.Entry;
import java.nio.ByteBuffer;
import java.util.Arrays;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import org.jspecify.annotations.Nullable;

/**
 * About 16 KiB of sorted entries, unpacked. The store and the journal hold the same packed bytes:
 *
 * <pre>
 * packed: [codec:1][schema version:4][entries:4][deletions:4][body length:4][body, plain or LZ4]
 * body:   ([key length:varint][1 + length of the other cells, or 0 if deleted:varint][cells])...
 * </pre>
 */
public final class Block {

  public static final int TARGET_BYTES = 16 * 1024;

  private static final int HEADER_BYTES = 17;
  private static final byte PLAIN = 0;
  private static final byte LZ4 = 1;
  private static final int SMALLEST_COMPRESSED = 1024;
  private static final int BEST_LZ4_RATIO = 255;
  private static final LZ4Compressor COMPRESSOR = LZ4Factory.fastestInstance().fastCompressor();
  private static final LZ4SafeDecompressor DECOMPRESSOR =
      LZ4Factory.fastestInstance().safeDecompressor();

  private final byte[] body;
  private final int[] starts;

  private Block(byte[] body, Header header) {
    this.body = body;
    starts = new int[header.entries()];
    int at = 0;
    int deletions = 0;
    for (int i = 0; i < starts.length; i++) {
      starts[i] = at;
      Entry entry = entryAt(at);
      if (entry.keyEnd() <= entry.from() || entry.end() < entry.keyEnd()) {
        throw new IllegalArgumentException("an entry has an impossible length");
      }
      deletions += entry.deleted() ? 1 : 0;
      at = entry.end();
    }
    if (at != body.length || deletions != header.deletions()) {
      throw new IllegalArgumentException("its entries do not match its counts");
    }
  }

  /** The counts at the start of a packed block. */
  public record Header(int schemaVersion, int entries, int deletions) {

    public static Header of(byte[] packed) {
      if (packed.length < HEADER_BYTES) {
        throw new StoreException("A block of rows is damaged: it is cut short.");
      }
      ByteBuffer fields = ByteBuffer.wrap(packed);
      return new Header(fields.getInt(1), fields.getInt(5), fields.getInt(9));
    }
  }

  static void append(ByteSink body, Entry entry) {
    body.putVarint(entry.keyEnd() - entry.from());
    body.putVarint(entry.deleted() ? 0 : 1 + entry.end() - entry.keyEnd());
    body.put(entry.bytes(), entry.from(), entry.end());
  }

  /** It uses the room after the body's end. */
  static byte[] pack(Header header, ByteSink body) {
    int length = body.size();
    boolean compress = length >= SMALLEST_COMPRESSED;
    int stored = compress ? compressBehind(body) : length;
    return ByteBuffer.allocate(HEADER_BYTES + stored)
        .put(compress ? LZ4 : PLAIN)
        .putInt(header.schemaVersion())
        .putInt(header.entries())
        .putInt(header.deletions())
        .putInt(length)
        .put(body.array(), compress ? length : 0, stored)
        .array();
  }

  private static int compressBehind(ByteSink body) {
    body.reserve(COMPRESSOR.maxCompressedLength(body.size()));
    return COMPRESSOR.compress(body.array(), 0, body.size(), body.array(), body.size());
  }

  public static Block unpack(byte[] packed) {
    Header header = Header.of(packed);
    int entries = header.entries();
    int length = ByteBuffer.wrap(packed).getInt(13);
    try {
      if (entries < 1 || entries > length || length > (long) BEST_LZ4_RATIO * packed.length) {
        throw new IllegalArgumentException("its counts are impossible");
      }
      return new Block(body(packed, length), header);
    } catch (IndexOutOfBoundsException e) {
      throw new StoreException("A block of rows is damaged: an entry points past its end.", e);
    } catch (LZ4Exception | IllegalArgumentException e) {
      throw new StoreException("A block of rows is damaged: " + e.getMessage() + ".", e);
    }
  }

  private static byte[] body(byte[] packed, int length) {
    int stored = packed.length - HEADER_BYTES;
    byte[] body =
        switch (packed[0]) {
          case PLAIN -> Arrays.copyOfRange(packed, HEADER_BYTES, packed.length);
          case LZ4 -> DECOMPRESSOR.decompress(packed, HEADER_BYTES, stored, length);
          default -> throw new IllegalArgumentException("its codec is " + packed[0]);
        };
    if (body.length != length) {
      throw new IllegalArgumentException("its length is wrong");
    }
    return body;
  }

  public int size() {
    return starts.length;
  }

  public int bytes() {
    return body.length + Integer.BYTES * starts.length;
  }

  public Entry get(int index) {
    return entryAt(starts[index]);
  }

  public Entry last() {
    return get(starts.length - 1);
  }

  Entries entries(int from, int to) {
    return new Entries() {
      private int index = from;

      @Override
      public @Nullable Entry next() {
        return index < to ? get(index++) : null;
      }
    };
  }

  /** The index of the first entry whose key is this or later. */
  int indexOf(byte[] key) {
    return Search.firstOf(starts.length, index -> get(index).compareKey(key) >= 0);
  }

  @Nullable Entry find(byte[] key) {
    int index = indexOf(key);
    return index < size() && get(index).compareKey(key) == 0 ? get(index) : null;
  }

  private Entry entryAt(int start) {
    int keyLength = ByteSink.varintAt(body, start);
    int at = start + ByteSink.varintSize(keyLength);
    int rest = ByteSink.varintAt(body, at);
    int from = at + ByteSink.varintSize(rest);
    int keyEnd = from + keyLength;
    return new Entry(body, from, keyEnd, keyEnd + Math.max(0, rest - 1), rest == 0);
  }
}
