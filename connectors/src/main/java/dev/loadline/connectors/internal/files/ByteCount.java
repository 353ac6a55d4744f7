package dev.loadline.connectors.internal.files;

import dev.loadline.processor.source.Fetch;
import java.util.Collection;

/** Tells a fetch how many of its files' stored bytes have been read. The count never falls. */
final class ByteCount {

  private final Fetch fetch;
  private final long total;
  private long ofEarlierFiles;
  private long read;

  ByteCount(Fetch fetch, Collection<FoundFile> files) {
    this.fetch = fetch;
    this.total = files.stream().mapToLong(file -> file.stamp().size()).sum();
    fetch.progress(0, total);
  }

  /** The place in the file that is being read. */
  void reach(long position) {
    long now = Math.min(total, ofEarlierFiles + position);
    if (now > read) {
      read = now;
      fetch.progress(read, total);
    }
  }

  void finish(FoundFile file) {
    reach(file.stamp().size());
    ofEarlierFiles += file.stamp().size();
  }
}
