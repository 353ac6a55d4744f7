package dev.loadline.processor.internal.operation.joint;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.ingest.FetchContext;
import dev.loadline.processor.internal.ingest.FetchResult;
import dev.loadline.processor.internal.ingest.FetchState;
import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.operation.CommittedState;
import dev.loadline.processor.internal.operation.Deliveries;
import dev.loadline.processor.internal.operation.Removal;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.Recoding;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A participant's: the rows that the coordinator has sent it. It reads no source. */
public final class ReceivedDeliveries implements Deliveries {

  private final List<Commit> shipments;
  private final Shipment.Note note;

  /** The first shipment is the one that all segments get. */
  public ReceivedDeliveries(List<Commit> shipments) {
    this.shipments = shipments;
    note = Shipment.noteOf(shipments.getFirst());
  }

  public Instant time() {
    return Shipment.answerOf(shipments.getFirst()).time();
  }

  /** Of the command's body, whose rows only the coordinator parses. */
  public String fingerprint() {
    return Shipment.answerOf(shipments.getFirst()).fingerprint();
  }

  /** The state of a command that a watch sent is the coordinator's alone. */
  @Override
  public CommittedState.Update state(
      SegmentContext segmentContext, Request request, StoreTransaction transaction) {
    Optional<CommittedState.Update> own =
        request.command().watch().isPresent()
            ? Optional.empty()
            : Optional.of(OWN.state(segmentContext, request, transaction));
    return new CommittedState.Update() {
      @Override
      public Optional<FetchState> fetching(Topic topic) {
        return Optional.empty();
      }

      @Override
      public void loaded(Topic topic, List<Removal> unloaded, Consumer<Change> changes) {
        changesOf(Step.Kind.UNLOAD, topic, transaction).forEach(changes);
      }

      @Override
      public List<Step> steps(List<Outcome.SourceCounts> sources) {
        return own.map(state -> state.steps(sources)).orElse(List.of());
      }
    };
  }

  @Override
  public List<Fetched> fetch(
      List<Topic> batch, FetchContext fetchContext, SegmentContext segmentContext) {
    return batch.stream()
        .map(topic -> new Fetched(topic, deliveryOf(topic, fetchContext.transaction()), 0))
        .toList();
  }

  private FetchResult deliveryOf(Topic topic, StoreTransaction transaction) {
    List<Outcome.SourceCounts> sources = note.outcome().sources();
    int[] own =
        IntStream.range(0, sources.size())
            .filter(source -> sources.get(source).topic().equals(topic.name()))
            .toArray();
    return new FetchResult(
        changesOf(Step.Kind.LOAD, topic, transaction).map(Change.Write.class::cast).toList(),
        IntStream.of(own).mapToObj(sources::get).toList(),
        IntStream.of(own).mapToObj(note.pathValues()::get).toList(),
        List.of(),
        () -> {});
  }

  private Stream<Change> changesOf(Step.Kind kind, Topic topic, StoreTransaction transaction) {
    return shipments.stream()
        .flatMap(
            shipment ->
                Shipment.answerOf(shipment).steps().stream()
                    .filter(step -> step.kind() == kind && step.name().equals(topic.name()))
                    .flatMap(step -> step.changes().stream())
                    .map(
                        sent -> adopted(sent.change(), Shipment.catalogOf(shipment), transaction)));
  }

  /** Each segment numbers its own tables and columns. */
  private static Change adopted(Change change, Catalog senders, StoreTransaction transaction) {
    TableLayout theirs = senders.layout(change.partition().table());
    return new Recoding(theirs, transaction.catalog().layout(theirs.table().name()))
        .change(change, transaction.scratch());
  }
}
