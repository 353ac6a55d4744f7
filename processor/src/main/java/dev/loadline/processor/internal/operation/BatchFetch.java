package dev.loadline.processor.internal.operation;

import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.ingest.FetchContext;
import dev.loadline.processor.internal.ingest.TopicFetch;
import dev.loadline.processor.internal.operation.Deliveries.Fetched;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;

/**
 * Fetches a batch's topics side by side. Results and the choice of failure follow the batch's
 * order, so that neither depends on thread timing.
 */
final class BatchFetch {

  private BatchFetch() {}

  static List<Fetched> run(
      List<Topic> topics, FetchContext fetchContext, SegmentContext segmentContext) {
    WorkerPool workerPool = segmentContext.workerPool();
    List<TopicFetch> fetches =
        topics.stream()
            .map(
                topic ->
                    new TopicFetch(
                        fetchContext, topic, segmentContext.sources().apply(topic), workerPool))
            .toList();
    segmentContext.activity().read(fetches);
    List<CompletableFuture<Fetched>> running = new ArrayList<>();
    Cancellation cancellation = segmentContext.activity().cancellation();
    try (var unused = cancellation.onRaise(() -> fetches.forEach(TopicFetch::cancel))) {
      // The first runs on this thread, and so starts last.
      for (int i = topics.size() - 1; i >= 0; i--) {
        Executor executor = i == 0 ? Runnable::run : fetchers(segmentContext, fetchContext);
        Topic topic = topics.get(i);
        TopicFetch fetch = fetches.get(i);
        running.addFirst(
            CompletableFuture.supplyAsync(() -> timed(topic, fetch, segmentContext), executor));
      }
      return running.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      // No fetch may outlive the batch, since each reads the transaction.
      fetches.forEach(TopicFetch::cancel);
      running.forEach(fetch -> fetch.handle((result, failure) -> true).join());
    }
  }

  private static Executor fetchers(SegmentContext segmentContext, FetchContext fetchContext) {
    return fetch ->
        segmentContext
            .fetchers()
            .execute(
                () -> {
                  try (var unused =
                      new LogContext(
                          segmentContext.segment(), fetchContext.context().commandId())) {
                    fetch.run();
                  }
                });
  }

  private static Fetched timed(Topic topic, TopicFetch fetch, SegmentContext segmentContext) {
    long start = segmentContext.clock().millis();
    try (var unused = segmentContext.activity().cancellation().interruptOnRaise()) {
      return new Fetched(topic, fetch.run(), segmentContext.clock().millis() - start);
    }
  }
}
