package dev.loadline.processor.internal.watch;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.ingest.FetchState;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.operation.CommittedState;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.processor.internal.storage.EntryNames;
import dev.loadline.processor.internal.watch.ledger.Ledger;
import dev.loadline.processor.internal.watch.ledger.WatchScope;
import dev.loadline.processor.internal.watch.plan.WatchPlan;
import dev.loadline.processor.internal.watch.plan.WatchedFiles;
import dev.loadline.store.internal.transaction.StoreTransaction;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a command that no watch sent changes for the watches that replace its topics. The files that
 * it read have rows to lose, and those that a REPLACE went without have none.
 */
record ManualLoad(Definition dataset, Request request, int segment, StoreTransaction transaction)
    implements CommittedState.Update {

  /** Throws a {@link LoadException} if the command says what only a watch may. */
  static ManualLoad admit(
      SegmentContext segmentContext, Request request, StoreTransaction transaction) {
    WatchParameters watchParameters = request.watchParameters();
    if (watchParameters.asOf() != null
        || watchParameters.partial()
        || !watchParameters.missing().isEmpty()) {
      throw new LoadException(
          ErrorCode.BAD_COMMAND,
          "Only a watch sends \"asOf\", \"partial\" and \"missing\". Leave them out.");
    }
    return new ManualLoad(segmentContext.dataset(), request, segmentContext.segment(), transaction);
  }

  @Override
  public Optional<FetchState> fetching(Topic topic) {
    return WatchedFetch.of(dataset, request, topic, transaction.before())
        .map(FetchState.class::cast);
  }

  /** A step for each ledger that changes. */
  @Override
  public List<Step> steps(List<Outcome.SourceCounts> sources) {
    return dataset.watches().values().stream()
        .filter(watch -> watch.operation() == OperationType.REPLACE)
        .filter(watch -> dataset.resolve(watch.topics()).stream().anyMatch(this::isRequested))
        .map(watch -> step(new WatchPlan(dataset, watch), sources))
        .filter(step -> !step.changes().isEmpty())
        .toList();
  }

  private boolean isRequested(Topic topic) {
    return request.topics().contains(topic);
  }

  private Step step(WatchPlan plan, List<Outcome.SourceCounts> sources) {
    LedgerEdit edit = new LedgerEdit(transaction, plan.watch().name());
    Ledger ledger = new Ledger(transaction.before(), plan.watch().name());
    for (Topic topic : plan.watched().stream().filter(this::isRequested).toList()) {
      Set<String> read =
          sources.stream()
              .filter(source -> source.topic().equals(topic.name()))
              .map(Outcome.SourceCounts::file)
              .filter(Objects::nonNull)
              .map(EntryNames::deliveredAs)
              .collect(Collectors.toSet());
      WatchedFiles files = plan.filesOf(topic);
      for (String file : read) {
        files
            .valuesOf(file)
            .map(plan::scopeOf)
            .filter(scope -> scope.segment() == segment)
            .filter(scope -> ledger.entry(scope, topic.name(), file).isEmpty())
            .ifPresent(scope -> edit.put(scope, topic.name(), file, Ledger.Entry.BY_HAND));
      }
      for (WatchScope scope : replacedScopes(plan, ledger)) {
        ledger
            .files(scope, topic.name())
            .filter(file -> !read.contains(file) && files.stampOf(file).isEmpty())
            .forEach(file -> edit.remove(scope, topic.name(), file));
      }
    }
    return edit.step();
  }

  /** Those that the command replaces whole. */
  private List<WatchScope> replacedScopes(WatchPlan plan, Ledger ledger) {
    Scope asked = request.scope();
    if (request.command().operation() != OperationType.REPLACE
        || !plan.keys().containsAll(asked.keys())) {
      return List.of();
    }
    if (plan.keys().stream().allMatch(key -> asked.value(key).isPresent())) {
      return List.of(WatchedLoad.scopeOf(plan, request));
    }
    return ledger.scopeKeys().stream()
        .flatMap(key -> plan.scopeNamed(key).stream())
        .filter(
            scope ->
                asked.selections().entrySet().stream()
                    .allMatch(
                        one ->
                            one.getValue()
                                .contains(scope.values().value(one.getKey()).orElseThrow())))
        .toList();
  }
}
