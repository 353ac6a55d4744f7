package dev.loadline.connectors.internal.files;

import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.Records;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Function;

/** Reads one kind of file. Several threads may use it at the same time. */
public interface FileFormat {

  /**
   * Reads the file to its end, into records that it opens exactly once and does not end. What
   * {@code open} and the records throw passes through unchanged.
   *
   * @throws MalformedFileException if the rest of the file cannot be read
   */
  Content read(FileInput file, Function<Header, Records> open) throws IOException;

  /** The same format, for text in another encoding. */
  FileFormat withEncoding(Charset encoding);

  /** Whether its files are text, which may come in zip archives. */
  default boolean isText() {
    return true;
  }

  /** Throws a {@code LoadException} if the files cannot be read by themselves. */
  default void checkStandAlone(List<FoundFile> files) {}

  /** The opened records, and how many the file has, rejected ones included. */
  record Content(Records records, long count) {}
}
