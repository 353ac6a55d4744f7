package dev.loadline.connectors.internal.files;

import dev.loadline.store.internal.value.Names;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** The compressions of text files. Each reads all members or frames, and allows no other byte. */
enum Compression {
  GZIP,
  ZSTD;

  private static final int ZSTD_FRAME = 0xFD2FB528;

  /** A frame to skip, whose last four bits are free. Parallel compressors write one first. */
  private static final int ZSTD_SKIPPABLE = 0x184D2A50;

  static Optional<Compression> of(byte[] start) {
    if (GzipCompressorInputStream.matches(start, start.length)) {
      return Optional.of(GZIP);
    }
    int magic =
        start.length < Integer.BYTES
            ? 0
            : ByteBuffer.wrap(start).order(ByteOrder.LITTLE_ENDIAN).getInt();
    boolean zstd = magic == ZSTD_FRAME || (magic & ~0xF) == ZSTD_SKIPPABLE;
    return zstd ? Optional.of(ZSTD) : Optional.empty();
  }

  InputStream decode(InputStream stored) throws IOException {
    try {
      return new Explaining(
          switch (this) {
            case GZIP ->
                GzipCompressorInputStream.builder()
                    .setInputStream(stored)
                    .setDecompressConcatenated(true)
                    .get();
            case ZSTD -> Channels.newInputStream(new ZstdFrames(Channels.newChannel(stored)));
          });
    } catch (IOException e) {
      throw explained(e);
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The libraries tell their complaints apart only by message. */
  private BadContentException explained(IOException cause) {
    String complaint = String.valueOf(cause.getMessage());
    String fault;
    if (cause instanceof EOFException || complaint.startsWith("Truncated")) {
      fault = "is cut short. Send the command again once the file is complete.";
    } else if (complaint.startsWith("Garbage")
        || complaint.startsWith("Unexpected data")
        || complaint.startsWith("Unknown frame")) {
      fault = "has other bytes after its end. Compress or copy the file again.";
    } else if (complaint.contains("too much memory")) {
      fault = "needs a window of more than 128 MB. Compress the file without --long.";
    } else {
      fault = "is damaged (%s). Compress or copy the file again.".formatted(shown(complaint));
    }
    return new BadContentException("is " + this + " that " + fault, cause);
  }

  private static String shown(String complaint) {
    return Names.printable(complaint.replaceFirst("\\.$", ""));
  }

  private final class Explaining extends InputStream {

    private final InputStream decoded;

    Explaining(InputStream decoded) {
      this.decoded = decoded;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      try {
        return decoded.read(into, offset, length);
      } catch (IOException e) {
        throw explained(e);
      }
    }

    @Override
    public void close() throws IOException {
      decoded.close();
    }
  }
}
