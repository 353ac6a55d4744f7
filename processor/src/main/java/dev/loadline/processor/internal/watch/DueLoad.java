package dev.loadline.processor.internal.watch;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.ingest.FetchState;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.operation.CommittedState;
import dev.loadline.processor.internal.operation.Removal;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.processor.internal.watch.ledger.Ledger;
import dev.loadline.processor.internal.watch.ledger.LoadedDays;
import dev.loadline.processor.internal.watch.ledger.WatchScope;
import dev.loadline.processor.internal.watch.plan.DuePlan;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.view.Change;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Notes the days for which an operation loads topics that are due, beside its other state. */
record DueLoad(
    CommittedState.Update other,
    List<DuePlan> plans,
    Request request,
    int segment,
    StoreTransaction transaction)
    implements CommittedState.Update {

  /** Throws a {@link LoadException} for the command that reports a missed day. */
  static CommittedState.Update around(
      Supplier<CommittedState.Update> other,
      SegmentContext segmentContext,
      Request request,
      StoreTransaction transaction) {
    Definition dataset = segmentContext.dataset();
    if (!request.command().operation().fetches() || !dataset.hasDue()) {
      return other.get();
    }
    List<String> missing = request.watchParameters().missing();
    if (request.command().watch().isEmpty() && !missing.isEmpty()) {
      throw new LoadException(
          missing.stream()
              .map(lack -> Names.printable(lack) + " Load it, or add the day to the holidays.")
              .map(message -> LoadError.of(ErrorCode.DEADLINE_MISSED, message))
              .toList());
    }
    return new DueLoad(
        other.get(), DuePlan.of(dataset), request, segmentContext.segment(), transaction);
  }

  @Override
  public Optional<FetchState> fetching(Topic topic) {
    return other.fetching(topic);
  }

  @Override
  public void loaded(Topic topic, List<Removal> unloaded, Consumer<Change> changes) {
    other.loaded(topic, unloaded, changes);
  }

  @Override
  public List<Step> steps(List<Outcome.SourceCounts> sources) {
    List<Step> steps = new ArrayList<>(other.steps(sources));
    for (Topic topic : request.topics()) {
      plans.stream()
          .filter(plan -> plan.topics().contains(topic))
          .findFirst()
          .map(plan -> step(plan, topic))
          .filter(step -> !step.changes().isEmpty())
          .ifPresent(steps::add);
    }
    return steps;
  }

  private Step step(DuePlan plan, Topic topic) {
    LoadedDays known = new LoadedDays(transaction.before(), topic.name());
    LedgerEdit edit = new LedgerEdit(transaction, LoadedDays.ledgerOf(topic.name()));
    daysOf(plan.key(), topic)
        .map(LocalDate.class::cast)
        .filter(day -> plan.segmentOf(day) == segment && !known.has(day))
        .forEach(
            day ->
                edit.put(
                    new WatchScope(Scope.EMPTY, day.toString(), segment), Ledger.Version.NONE));
    return edit.step();
  }

  /** Those that the scope lists, also if they have no rows, or else the partitions changed. */
  private Stream<Object> daysOf(String key, Topic topic) {
    if (request.scope().selection(key).orElse(null) instanceof Scope.AnyOf listed) {
      return listed.values().stream();
    }
    return topic.tables().stream()
        .map(transaction.catalog()::layout)
        .filter(layout -> layout.table().partitionBy().equals(Optional.of(key)))
        .flatMap(layout -> transaction.changedPartitions(layout).stream().map(layout::valueOf));
  }
}
