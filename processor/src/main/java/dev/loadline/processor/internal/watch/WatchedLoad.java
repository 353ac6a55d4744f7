package dev.loadline.processor.internal.watch;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Watch;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.ingest.FetchState;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.operation.CommittedState;
import dev.loadline.processor.internal.operation.Removal;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.processor.internal.port.NodeClock;
import dev.loadline.processor.internal.watch.ledger.Ledger;
import dev.loadline.processor.internal.watch.ledger.WatchScope;
import dev.loadline.processor.internal.watch.plan.RetentionPlan;
import dev.loadline.processor.internal.watch.plan.WatchPlan;
import dev.loadline.store.Condition;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.view.Change;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** What is added to an operation whose command a watch has sent. */
final class WatchedLoad implements CommittedState.Update {

  private final SegmentContext segmentContext;
  private final Request request;
  private final Watch watch;
  private final WatchScope scope;
  private final StoreTransaction transaction;
  private final Ledger ledger;
  private final List<WatchedFetch> watchedFetches = new ArrayList<>();

  private WatchedLoad(
      SegmentContext segmentContext,
      Request request,
      WatchPlan plan,
      StoreTransaction transaction) {
    this.segmentContext = segmentContext;
    this.request = request;
    this.transaction = transaction;
    watch = plan.watch();
    scope = scopeOf(plan, request);
    ledger = new Ledger(transaction.before(), watch.name());
  }

  /** Throws a {@link LoadException} if the command must not run. */
  static WatchedLoad admit(
      SegmentContext segmentContext, Request request, StoreTransaction transaction) {
    WatchPlan plan = planOf(segmentContext.dataset(), request.command().watch().orElseThrow());
    requireFits(plan, request);
    WatchedLoad load = new WatchedLoad(segmentContext, request, plan, transaction);
    load.requireDue(request.watchParameters());
    return load;
  }

  @Override
  public Optional<FetchState> fetching(Topic topic) {
    Optional<WatchedFetch> watchedFetch =
        WatchedFetch.of(segmentContext.dataset(), request, topic, transaction.before());
    watchedFetch.ifPresent(watchedFetches::add);
    return watchedFetch.map(FetchState.class::cast);
  }

  @Override
  public void loaded(Topic topic, List<Removal> unloaded, Consumer<Change> changes) {
    for (RetentionPlan retention : RetentionPlan.of(topic, segmentContext.dataset())) {
      for (Removal removal : unloaded) {
        if (removal.topic().equals(topic) && !removal.takesNothing()) {
          removalOfOldDates(retention, removal.channel().table(), removal.condition())
              .forEach(changes);
        }
      }
    }
  }

  /**
   * The rows that a channel has just loaded, of dates that a rule of retention has unloaded. A
   * scope's first load has none, and neither has a date that was stored.
   *
   * @param unloaded what the channel took from the table before it loaded
   */
  private List<Change> removalOfOldDates(
      RetentionPlan retention, String table, Condition unloaded) {
    NodeClock clock = segmentContext.clock();
    if (ledger.version(scope).number() == 0 || clock.fault().isPresent()) {
      return List.of();
    }
    LocalDate horizon = retention.horizon(clock.trusted());
    Tables present = transaction.tables(() -> {});
    Set<LocalDate> dates = retention.datesIn(present.query(table).where(unloaded)).headSet(horizon);
    if (!dates.isEmpty()) {
      dates.removeAll(retention.datesIn(transaction.before().query(table).where(unloaded)));
      // What only this segment takes for a month-end, the rule unloads on its next day.
      NavigableSet<LocalDate> held = retention.datesIn(present);
      dates.removeIf(date -> retention.keeps(date, held));
    }
    if (dates.isEmpty()) {
      return List.of();
    }
    Condition old = unloaded.and(Condition.in(retention.rule().column(), dates));
    return transaction.removalOf(transaction.catalog().layout(table), old, () -> {});
  }

  /** The step that enters what the topics have read. */
  @Override
  public List<Step> steps(List<Outcome.SourceCounts> sources) {
    Instant now = segmentContext.clock().wall();
    LedgerEdit edit = new LedgerEdit(transaction, watch.name());
    watchedFetches.forEach(watchedFetch -> watchedFetch.writeTo(edit, scope));
    long version = ledger.version(scope).number() + 1;
    edit.put(scope, new Ledger.Version(version, now.truncatedTo(ChronoUnit.MICROS)));
    edit.put(new Ledger.State(true, watch.archive().isPresent(), false, ledger.state().resumes()));
    return List.of(edit.step());
  }

  static WatchPlan planOf(Definition dataset, String name) {
    Watch watch = dataset.watches().get(name);
    if (watch == null) {
      List<String> known = new ArrayList<>(dataset.watches().keySet());
      dataset.logTopics().forEach(topic -> known.add(topic.name()));
      throw new LoadException(
          ErrorCode.UNKNOWN_WATCH,
          "There is no watch %s.%s".formatted(Names.quote(name), Names.hint(name, known)));
    }
    return new WatchPlan(dataset, watch);
  }

  static WatchScope scopeOf(WatchPlan plan, Request request) {
    Map<String, Object> values = new HashMap<>();
    plan.keys().forEach(key -> values.put(key, request.scope().value(key).orElseThrow()));
    return plan.scopeOf(values);
  }

  private static void requireFits(WatchPlan plan, Request request) {
    Watch watch = plan.watch();
    if (request.command().operation() != watch.operation()
        || !request.topics().equals(plan.topics())
        || !request.scope().keys().equals(Set.copyOf(plan.keys()))
        || plan.keys().stream().anyMatch(key -> request.scope().value(key).isEmpty())) {
      throw new LoadException(
          ErrorCode.BAD_COMMAND,
          "Watch %s sends a %s of %s, with one value for each of %s. Nothing was changed. Leave \"watch\" out of a command of your own."
              .formatted(watch.name(), watch.operation(), watch.topics(), plan.keys()));
    }
    if (!request.command().files().isEmpty()
        && (watch.operation().unloads() || request.topics().size() > 1)) {
      throw new LoadException(
          ErrorCode.BAD_COMMAND,
          "Watch %s reads whole scopes, so its commands name no files.".formatted(watch.name()));
    }
  }

  private void requireDue(WatchParameters watchParameters) {
    if (ledger.state().paused()) {
      throw new LoadException(
          ErrorCode.WATCH_PAUSED,
          "Watch %s is paused. Nothing was changed. Its files are loaded once it is resumed."
              .formatted(watch.name()));
    }
    List<String> missing = watchParameters.missing();
    if (!missing.isEmpty()) {
      throw new LoadException(missing.stream().map(this::overdue).toList());
    }
  }

  private LoadError overdue(String missing) {
    return LoadError.of(
        ErrorCode.DEADLINE_MISSED,
        "%s Watch %s is past its deadline. It has loaded nothing of this delivery, and goes on waiting."
            .formatted(Names.printable(missing), watch.name()));
  }
}
