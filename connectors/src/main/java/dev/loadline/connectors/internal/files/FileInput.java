package dev.loadline.connectors.internal.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Set;

/**
 * One file, as a format reads it. Its streams are decompressed, start at the first byte, and are
 * the caller's to close. They are for text: opening a workbook, an archive or the like fails.
 */
public interface FileInput {

  /** The main pass, which feeds the checksum and the progress. Call it at most once. */
  InputStream open() throws IOException;

  /** A pass for sniffing or looking ahead. Call it at any time, as often as needed. */
  InputStream peek() throws IOException;

  /** As {@link dev.loadline.processor.source.Fetch#askedFields}. */
  default Set<String> askedFields() {
    return Set.of();
  }

  /**
   * Whether a format may take the header from the first records, and throw {@link
   * WrongHeaderException} if later ones have another. All files are then read again, without
   * guesses.
   */
  default boolean mayGuessHeader() {
    return false;
  }

  /** For a format that reads the file's own bytes, out of order. An object is downloaded first. */
  Path path() throws IOException;

  /** How such a format tells the share of the file, from 0 to 1, that it has read. */
  void progress(double share);
}
