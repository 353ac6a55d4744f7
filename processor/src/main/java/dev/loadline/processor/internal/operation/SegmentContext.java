package dev.loadline.processor.internal.operation;

import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.routing.Router;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.builtin.TriggerMemory;
import dev.loadline.processor.internal.ingest.InlineHeaders;
import dev.loadline.processor.internal.port.NodeClock;
import dev.loadline.processor.source.Source;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;

/**
 * What all operations of one segment work with.
 *
 * @param fetchers runs all but the first topic of a batch
 * @param alarms enforces triggers' time limits
 */
public record SegmentContext(
    Definition dataset,
    Router router,
    int segment,
    NodeClock clock,
    Executor fetchers,
    ScheduledExecutorService alarms,
    Function<Topic, Source> sources,
    SegmentActivity activity,
    InlineHeaders inlineHeaders,
    CommittedState state,
    TriggerMemory triggerMemory) {

  /** The threads that may help with bulk work. */
  WorkerPool workerPool() {
    return WorkerPool.of(fetchers);
  }
}
