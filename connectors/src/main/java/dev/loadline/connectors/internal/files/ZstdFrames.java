package dev.loadline.connectors.internal.files;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;

/**
 * Decompresses zstd frames, and ends only where a frame does. The library's own stream can take a
 * cut in a later frame for the end.
 */
final class ZstdFrames implements ReadableByteChannel {

  private static final int BUFFER_BYTES = 32 * 1024;

  private final ReadableByteChannel source;
  private final ZstdDecompressCtx decoder = new ZstdDecompressCtx();
  private final ByteBuffer stored = ByteBuffer.allocateDirect(BUFFER_BYTES).limit(0);
  private final ByteBuffer plain = ByteBuffer.allocateDirect(BUFFER_BYTES).limit(0);
  private boolean betweenFrames;

  ZstdFrames(ReadableByteChannel source) {
    this.source = source;
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    while (!plain.hasRemaining()) {
      boolean more = stored.hasRemaining() || refill();
      if (!more && betweenFrames) {
        return -1;
      }
      decode();
      if (!more && !betweenFrames && !plain.hasRemaining()) {
        throw new EOFException();
      }
    }
    int count = Math.min(into.remaining(), plain.remaining());
    into.put(plain.slice(plain.position(), count));
    plain.position(plain.position() + count);
    return count;
  }

  private boolean refill() throws IOException {
    int count = source.read(stored.clear());
    stored.flip();
    return count >= 0;
  }

  private void decode() throws IOException {
    try {
      betweenFrames = decoder.decompressDirectByteBufferStream(plain.clear(), stored);
    } catch (ZstdException e) {
      throw new IOException(e.getMessage(), e);
    } finally {
      plain.flip();
    }
  }

  @Override
  public boolean isOpen() {
    return source.isOpen();
  }

  @Override
  public void close() throws IOException {
    decoder.close();
    source.close();
  }
}
