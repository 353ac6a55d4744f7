package dev.loadline.app.internal.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * The answer that the command line asks for when its output is CSV, so that it only has to copy it.
 * Frames tell it a whole result from a part of one, which bare CSV could not.
 *
 * <pre>
 * frame: [rows:4][length:4][whole lines of UTF-8]   the first has the header, and 0 rows
 * last:  [-1:4][length:4][why the query failed, or nothing]
 * </pre>
 */
public final class CsvFrames {

  /** The media type. A node that does not know it answers with JSON. */
  public static final String GUARDED = "application/vnd.loadline.csv-frames";

  /** The same, without the guard against formulas. */
  public static final String RAW = "application/vnd.loadline.raw-csv-frames";

  public static final int LAST = -1;

  private CsvFrames() {}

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
