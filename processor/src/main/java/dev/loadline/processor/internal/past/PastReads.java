package dev.loadline.processor.internal.past;

import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.recovery.CommitSeeker;
import dev.loadline.processor.internal.history.recovery.RetainedHistory;
import dev.loadline.processor.internal.history.recovery.SegmentStores;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.store.internal.layer.MemoryBudget;
import dev.loadline.store.internal.layer.Scratch;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** What a node's reads of the past share. Thread-safe. */
public final class PastReads implements AutoCloseable {
  /** Each has a Kafka client with its buffers. */
  private static final int MOST_JOURNAL_READERS = 4;

  private final Definition dataset;
  private final SegmentStores stores;
  private final MemoryBudget memory = new MemoryBudget(Runtime.getRuntime().maxMemory() / 16);
  private final PartitionCache cache = new PartitionCache();
  private final Semaphore journalReaders = new Semaphore(MOST_JOURNAL_READERS, true);
  private final List<LateIndex> lateIndexes;

  public PastReads(Definition dataset, SegmentStores stores) {
    this.dataset = dataset;
    this.stores = stores;
    lateIndexes = Stream.generate(LateIndex::new).limit(dataset.segments()).toList();
  }

  /** The past that leads to the reading's state. Close it before the reading. */
  public Past before(Reading present) {
    return new Past(this, present);
  }

  @Override
  public void close() {
    cache.close();
    lateIndexes.forEach(LateIndex::close);
  }

  Definition dataset() {
    return dataset;
  }

  PartitionCache cache() {
    return cache;
  }

  LateIndex lateIndex(int segment) {
    return lateIndexes.get(segment);
  }

  RetainedHistory history(int segment) {
    return stores.past(segment);
  }

  Scratch scratch() {
    return new Scratch(stores.newScratchFile(), memory, memory);
  }

  /** Waits for a turn to read the journal. */
  CommitSeeker seeker(RetainedHistory history) {
    try {
      journalReaders.acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw CommitSeeker.interrupted();
    }
    return new CommitSeeker(history, this::scratch, journalReaders::release);
  }
}
