package dev.loadline.processor.internal.ingest.split;

import java.nio.file.Path;

/** A fetch that has room on disk for its source. */
public interface ScratchFetch {
  /**
   * A new name, for a file that the caller makes and deletes. One that a crash leaves is removed.
   */
  Path newScratchFile();
}
