package dev.loadline.processor.internal.loader;

import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.rocks.Snapshot;

/** A segment's store at one moment, with the layouts that it is read in. */
public record SegmentView(Snapshot snapshot, Catalog catalog) implements AutoCloseable {

  @Override
  public void close() {
    snapshot.close();
  }
}
