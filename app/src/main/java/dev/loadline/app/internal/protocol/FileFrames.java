package dev.loadline.app.internal.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * A file as the command line asks for it, so that it only has to copy it. Frames tell it a whole
 * result from a part of one, and bring the cause of a late failure.
 *
 * <pre>
 * frame: [rows:4][length:4][a piece of the file]   of text, whole lines
 * last:  [-1:4][length:4][why the query failed, or nothing]
 * </pre>
 */
public final class FileFrames {

  public static final int LAST = -1;

  private FileFrames() {}

  public static void write(DataOutputStream out, byte[] bytes, int length, int rows)
      throws IOException {
    out.writeInt(rows);
    out.writeInt(length);
    out.write(bytes, 0, length);
  }

  public static void write(DataOutputStream out, String text, int rows) throws IOException {
    byte[] utf8 = text.getBytes(UTF_8);
    write(out, utf8, utf8.length, rows);
  }

  /** Reads frames into one array, which it uses again. */
  public static final class Reader {
    private final DataInputStream in;
    private byte[] bytes = {};
    private int length;

    public Reader(InputStream body) {
      in = new DataInputStream(body);
    }

    /** Reads the next frame whole, and gives its rows or {@link #LAST}. */
    public int next() throws IOException {
      int rows = in.readInt();
      length = in.readInt();
      if (length > bytes.length) {
        bytes = new byte[length];
      }
      in.readFully(bytes, 0, length);
      return rows;
    }

    public byte[] bytes() {
      return bytes;
    }

    public int length() {
      return length;
    }
  }
}
