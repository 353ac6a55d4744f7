package dev.loadline.connectors.internal.csv;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** Cuts a file's UTF-8 into pieces, after a line break wherever there is one. */
final class PieceReader {

  private final InputStream in;
  private final int pieceBytes;

  /** Arrays to fill again, which is quicker than clearing new ones. */
  private final Deque<byte[]> spent = new ArrayDeque<>();

  private byte[] unfinishedLine = {};

  PieceReader(InputStream in, int pieceBytes) {
    this.in = in;
    this.pieceBytes = pieceBytes;
  }

  /** It may be empty. Ask for none after the last. */
  TextPiece next() throws IOException {
    int kept = unfinishedLine.length;
    int wanted = Math.max(pieceBytes, kept + 1);
    byte[] bytes =
        wanted == pieceBytes && !spent.isEmpty()
            ? spent.pop()
            : new byte[wanted + TextPiece.SPARE_BYTES];
    System.arraycopy(unfinishedLine, 0, bytes, 0, kept);
    int filled = kept + in.readNBytes(bytes, kept, wanted - kept);
    boolean isLast = filled < wanted;
    int length = isLast ? filled : cut(bytes, filled);
    unfinishedLine = Arrays.copyOfRange(bytes, length, filled);
    return new TextPiece(bytes, length, isLast);
  }

  /** Takes back a piece that nobody looks at any more. */
  void reuse(TextPiece piece) {
    if (piece.bytes().length == pieceBytes + TextPiece.SPARE_BYTES) {
      spent.push(piece.bytes());
    }
  }

  /** With no line break, it is before the last character, which may be half of one, or a CR. */
  private static int cut(byte[] bytes, int end) {
    for (int at = end - 1; at >= 0; at--) {
      if (bytes[at] == '\n' || (bytes[at] == '\r' && at < end - 1)) {
        return at + 1;
      }
    }
    return Utf8.startOf(bytes, end - 1);
  }
}
