package dev.loadline.connectors.internal.parquet;

import dev.hardwood.InputFile;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Refuses to read nothing. Where a damaged page claims bytes beyond its column's end, Hardwood
 * would ask for the empty rest for ever.
 */
record GuardedFile(InputFile file) implements InputFile {

  @Override
  public ByteBuffer readRange(long offset, int length) throws IOException {
    if (length <= 0) {
      throw new IOException("a page runs past the end of its column");
    }
    return file.readRange(offset, length);
  }

  @Override
  public void open() throws IOException {
    file.open();
  }

  @Override
  public long length() throws IOException {
    return file.length();
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
