package dev.loadline.processor.internal.follow;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.follow.log.LogExtent;
import dev.loadline.processor.internal.follow.log.LogSource;
import dev.loadline.processor.internal.follow.log.TopicOffsets;
import dev.loadline.processor.internal.ingest.FetchState;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.operation.CommittedState;
import dev.loadline.processor.internal.operation.OperationResult;
import dev.loadline.processor.internal.operation.Removal;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.store.Row;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The topics' offsets in their logs, as the core sees them, beside the other committed state. */
public record OffsetState(CommittedState other) implements CommittedState {

  @Override
  public Optional<OperationResult> run(
      SegmentContext segmentContext,
      Command command,
      WatchParameters watchParameters,
      StoreTransaction base) {
    Topic topic = command.watch().map(segmentContext.dataset().topics()::get).orElse(null);
    boolean pauses = command.operation() == OperationType.PAUSE;
    if (topic == null
        || !(topic.source() instanceof LogSource)
        || !(pauses || command.operation() == OperationType.RESUME)) {
      return other.run(segmentContext, command, watchParameters, base);
    }
    List<Step> steps = new ArrayList<>();
    List<Outcome.SourceCounts> remarks = new ArrayList<>();
    if (segmentContext.segment() == TopicOffsets.SEGMENT) {
      TopicOffsets was = TopicOffsets.in(base.tables(() -> {}), topic.name());
      TopicOffsets now = pauses ? was.pause() : was.resume();
      if (!pauses
          && !was.paused()
          && segmentContext.sources().apply(topic) instanceof LogSource source) {
        now = pastAnyLoss(now, source, remarks);
      }
      steps.add(step(now, base));
    }
    return Optional.of(
        new OperationResult(
            Outcome.Status.OK, steps, Map.of(), null, remarks, List.of(), List.of()));
  }

  /** A RESUME that ends no pause accepts the log as it is, and its outcome says what that cost. */
  private static TopicOffsets pastAnyLoss(
      TopicOffsets offsets, LogSource source, List<Outcome.SourceCounts> remarks) {
    LogExtent log = source.extent().orElse(null);
    Optional<String> loss = log == null ? Optional.empty() : offsets.lossIn(log, source);
    if (log == null || loss.isEmpty()) {
      return offsets;
    }
    StreamToken next = offsets.nextIn(log, source);
    List<String> notes = List.of(loss.get(), "Reading goes on at " + next + ".");
    remarks.add(
        new Outcome.SourceCounts(offsets.topic(), null, null, 0, 0, 0, 0, 0, List.of(), notes));
    return offsets.at(log, next);
  }

  @Override
  public Function<Row, IntStream> placement(Definition dataset) {
    Function<Row, IntStream> others = other.placement(dataset);
    return row ->
        row.columns().contains("Offsets") ? IntStream.of(TopicOffsets.SEGMENT) : others.apply(row);
  }

  @Override
  public List<Step> followRenames(Definition dataset, StoreTransaction base) {
    return other.followRenames(dataset, base);
  }

  @Override
  public Update begin(
      SegmentContext segmentContext, Request request, StoreTransaction transaction) {
    Update others = other.begin(segmentContext, request, transaction);
    if (request.command().operation().fetches()) {
      for (Topic topic : request.topics()) {
        if (topic.source() instanceof LogSource) {
          requirePlainLoad(topic, request);
          return new LogLoad(
              others, request.watchParameters().following(), transaction, new ArrayList<>());
        }
      }
    }
    return others;
  }

  private static void requirePlainLoad(Topic topic, Request request) {
    if (request.command().operation() == OperationType.REPLACE) {
      throw new LoadException(
          ErrorCode.UNSAFE_REPLACE,
          "Topic %s reads each record of its Kafka topic once, so it cannot reload what a REPLACE removes. Nothing was changed. Use LOAD or UNLOAD."
              .formatted(topic.name()));
    }
    if (!request.scope().keys().isEmpty()) {
      throw new LoadException(
          ErrorCode.BAD_SCOPE,
          "Topic %s takes the next records of its Kafka topic, whatever they hold. Nothing was changed. Leave the scope out."
              .formatted(topic.name()));
    }
  }

  private static Step step(TopicOffsets offsets, StoreTransaction base) {
    StoreTransaction edits = base.nested();
    edits.upsert(edits.catalog().layout(TopicOffsets.TABLE.name()), offsets.row());
    return Step.ledger(offsets.topic(), edits.netChanges());
  }

  /** Only the segment that reads the sources is asked what it is {@link #fetching}. */
  private record LogLoad(
      Update other,
      @Nullable List<StreamPosition> following,
      StoreTransaction transaction,
      List<LogFetch> fetches)
      implements Update {

    @Override
    public Optional<FetchState> fetching(Topic topic) {
      if (!(topic.source() instanceof LogSource)) {
        return other.fetching(topic);
      }
      TopicOffsets stored = TopicOffsets.in(transaction.before(), topic.name());
      if (stored.paused() && following != null) {
        throw new LoadException(
            ErrorCode.WATCH_PAUSED,
            "Topic %s is paused. Nothing was changed. Its records are loaded once it is resumed."
                .formatted(topic.name()));
      }
      fetches.add(new LogFetch(stored, following == null ? List.of() : following));
      return Optional.of(fetches.getLast());
    }

    @Override
    public void loaded(Topic topic, List<Removal> unloaded, Consumer<Change> changes) {
      other.loaded(topic, unloaded, changes);
    }

    @Override
    public List<Step> steps(List<Outcome.SourceCounts> sources) {
      return Stream.concat(
              other.steps(sources).stream(),
              fetches.stream()
                  .flatMap(fetch -> fetch.moved().stream())
                  .map(moved -> step(moved, transaction)))
          .toList();
    }
  }
}
