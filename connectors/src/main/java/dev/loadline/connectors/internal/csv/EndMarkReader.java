package dev.loadline.connectors.internal.csv;

import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;

/** Drops the Ctrl-Z with which DOS programs end a file. */
final class EndMarkReader extends Reader {

  static final char END_MARK = 0x1A;

  private final PushbackReader text;

  EndMarkReader(Reader text) {
    this.text = new PushbackReader(text);
  }

  @Override
  public int read(char[] chars, int offset, int length) throws IOException {
    int count = text.read(chars, offset, length);
    if (count <= 0 || chars[offset + count - 1] != END_MARK) {
      return count;
    }
    if (count > 1) {
      text.unread(END_MARK);
      return count - 1;
    }
    int next = text.read();
    if (next < 0) {
      return -1;
    }
    text.unread(next);
    return 1;
  }

  @Override
  public boolean ready() throws IOException {
    return text.ready();
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
