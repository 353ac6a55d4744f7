package dev.loadline.processor.internal.operation;

import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.dataset.builtin.SeriesChanges;
import dev.loadline.processor.internal.ingest.FetchContext;
import dev.loadline.processor.internal.ingest.FetchResult;
import dev.loadline.store.internal.transaction.StoreTransaction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where an operation gets its topics' rows, and the state that commits with them. */
public interface Deliveries {

  /** For a command that one segment answers alone. */
  Deliveries OWN =
      new Deliveries() {
        @Override
        public CommittedState.Update state(
            SegmentContext segmentContext, Request request, StoreTransaction transaction) {
          return segmentContext.state().begin(segmentContext, request, transaction);
        }

        @Override
        public List<Fetched> fetch(
            List<Topic> batch, FetchContext fetchContext, SegmentContext segmentContext) {
          return BatchFetch.run(batch, fetchContext, segmentContext);
        }
      };

  /** One topic's rows for this segment, and how long they took. */
  record Fetched(Topic topic, FetchResult delivery, long millis) {}

  CommittedState.Update state(
      SegmentContext segmentContext, Request request, StoreTransaction transaction);

  /** The series that the command is a part of, if any. */
  default @Nullable SeriesChanges series() {
    return null;
  }

  /** In the order of the batch. */
  List<Fetched> fetch(List<Topic> batch, FetchContext fetchContext, SegmentContext segmentContext);
}
