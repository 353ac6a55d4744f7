package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.codec.ByteSink;
import dev.loadline.store.internal.codec.Entry;
import java.util.Arrays;

/** Cuts entries, which come in key order, into packed blocks. */
public final class BlockWriter {

  /** Takes packed blocks in key order. */
  @FunctionalInterface
  public interface Sink {
    void accept(byte[] lastKey, byte[] packed);
  }

  private final int schemaVersion;
  private final Sink sink;
  private final ByteSink body = new ByteSink(512);
  private int entries;
  private int deletions;
  private int lastKeyFrom;
  private int lastKeyEnd;

  public BlockWriter(int schemaVersion, Sink sink) {
    this.schemaVersion = schemaVersion;
    this.sink = sink;
  }

  public void add(Entry entry) {
    Block.append(body, entry);
    entries++;
    deletions += entry.deleted() ? 1 : 0;
    lastKeyFrom = body.size() - entry.size();
    lastKeyEnd = lastKeyFrom + entry.keyEnd() - entry.from();
    if (body.size() >= Block.TARGET_BYTES) {
      flush();
    }
  }

  /** Ends the block that is being filled, if there is one. */
  public void flush() {
    if (entries > 0) {
      sink.accept(
          Arrays.copyOfRange(body.array(), lastKeyFrom, lastKeyEnd),
          Block.pack(new Block.Header(schemaVersion, entries, deletions), body));
      body.truncate(0);
      entries = 0;
      deletions = 0;
    }
  }
}
