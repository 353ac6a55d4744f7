package dev.loadline.processor.internal.operation.joint;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.ingest.FetchContext;
import dev.loadline.processor.internal.ingest.FetchResult;
import dev.loadline.processor.internal.ingest.FetchState;
import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.operation.CommittedState;
import dev.loadline.processor.internal.operation.Deliveries;
import dev.loadline.processor.internal.operation.Removal;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The coordinator's: it reads the sources, keeps its own rows, and sets the others' aside. */
public final class SentDeliveries implements Deliveries {

  private final int everyone;
  private final Map<Integer, List<Step>> steps = new TreeMap<>();
  private final List<Map<String, Object>> pathValues = new ArrayList<>();

  /** {@code everyone} is the addressee that stands for all segments. */
  public SentDeliveries(int everyone) {
    this.everyone = everyone;
    steps.put(everyone, new ArrayList<>());
  }

  @Override
  public CommittedState.Update state(
      SegmentContext segmentContext, Request request, StoreTransaction transaction) {
    CommittedState.Update own = OWN.state(segmentContext, request, transaction);
    return new CommittedState.Update() {
      @Override
      public Optional<FetchState> fetching(Topic topic) {
        return own.fetching(topic);
      }

      @Override
      public void loaded(Topic topic, List<Removal> unloaded, Consumer<Change> changes) {
        own.loaded(
            topic,
            unloaded,
            changes.andThen(
                change -> route(Step.Kind.UNLOAD, topic, change, transaction, segmentContext)));
      }

      @Override
      public List<Step> steps(List<Outcome.SourceCounts> sources) {
        return own.steps(sources);
      }
    };
  }

  @Override
  public List<Fetched> fetch(
      List<Topic> batch, FetchContext fetchContext, SegmentContext segmentContext) {
    List<Fetched> kept = new ArrayList<>();
    for (Fetched fetched : OWN.fetch(batch, fetchContext, segmentContext)) {
      FetchResult all = fetched.delivery();
      pathValues.addAll(all.pathValues());
      List<Change.Write> own = new ArrayList<>();
      for (Change.Write write : all.writes()) {
        if (route(
            Step.Kind.LOAD, fetched.topic(), write, fetchContext.transaction(), segmentContext)) {
          own.add(write);
        }
      }
      kept.add(
          new Fetched(
              fetched.topic(),
              new FetchResult(own, all.sources(), all.pathValues(), all.rejects(), all.lastCheck()),
              fetched.millis()));
    }
    return kept;
  }

  /** By addressee, once the coordinator's own part is prepared. */
  public Map<Integer, Commit> shipments(Commit prepared, Schema schema, Outcome outcome) {
    byte[] note = Shipment.write(new Shipment.Note(outcome, pathValues));
    Map<Integer, Commit> shipments = new TreeMap<>();
    steps.forEach(
        (addressee, rows) ->
            shipments.put(
                addressee,
                Shipment.of(prepared, schema, addressee == everyone ? note : new byte[0], rows)));
    return shipments;
  }

  /** Sets the change aside if another segment needs it, and says whether this one does. */
  private boolean route(
      Step.Kind kind,
      Topic topic,
      Change change,
      StoreTransaction transaction,
      SegmentContext segmentContext) {
    TableLayout table = transaction.catalog().layout(change.partition().table());
    int addressee =
        table.partitionId() < 0
            ? everyone
            : segmentContext.router().segmentOf(table.valueOf(change.partition()));
    if (addressee == segmentContext.segment()) {
      return true;
    }
    steps
        .computeIfAbsent(addressee, first -> new ArrayList<>())
        .add(new Step(kind, topic.name(), List.of(), List.of(new Step.Applied(change, null))));
    return addressee == everyone;
  }
}
