package dev.loadline.connectors.internal.kafka;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Asks Kafka how far each segment's journal goes. Thread-safe. */
public final class JournalEnds {

  private final KafkaTopic journal;

  JournalEnds(KafkaTopic journal) {
    this.journal = journal;
  }

  /**
   * For each segment, an offset such that a store which has folded up to it holds every commit made
   * before this call. A store that is short of it may lack only aborted records.
   */
  public CompletableFuture<List<Long>> now() {
    // A store's offset stands before its last commit's marker, and the high watermark behind it.
    return journal.inspect().thenApply(all -> all.stream().map(one -> one.end() - 1).toList());
  }
}
