package dev.loadline.processor.internal.watch;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.dataset.Watch;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.operation.CommittedState;
import dev.loadline.processor.internal.operation.OperationResult;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.processor.internal.watch.ledger.Ledger;
import dev.loadline.processor.internal.watch.ledger.WatchScope;
import dev.loadline.processor.internal.watch.plan.WatchPlan;
import dev.loadline.store.Row;
import dev.loadline.store.internal.transaction.StoreTransaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The watches' ledgers, as the core sees them. */
public final class WatchState implements CommittedState {

  @Override
  public Optional<OperationResult> run(
      SegmentContext segmentContext,
      Command command,
      WatchParameters watchParameters,
      StoreTransaction base) {
    return switch (command.operation()) {
      case PAUSE, RESUME ->
          Optional.of(WatchSwitch.run(segmentContext, command, watchParameters, base));
      default -> Optional.empty();
    };
  }

  /** What is said of a whole watch, or of a scope that the dataset cannot place, goes to all. */
  @Override
  public Function<Row, IntStream> placement(Definition dataset) {
    Map<String, WatchPlan> plans = new HashMap<>();
    dataset.watches().forEach((name, watch) -> plans.put(name, new WatchPlan(dataset, watch)));
    return row ->
        Optional.ofNullable(plans.get(row.getString("Watch")))
            .filter(
                plan ->
                    row.columns().contains("Scope")
                        && !row.getString("Scope").equals(Ledger.FOLDERS.key()))
            .flatMap(plan -> plan.scopeNamed(row.getString("Scope")))
            .map(scope -> IntStream.of(scope.segment()))
            .orElseGet(() -> IntStream.range(0, dataset.segments()));
  }

  /** A scope is filed under its keys' names, and a watch must not take its files for new ones. */
  @Override
  public List<Step> followRenames(Definition dataset, StoreTransaction base) {
    List<Step> steps = new ArrayList<>();
    for (Watch watch : dataset.watches().values()) {
      WatchPlan plan = new WatchPlan(dataset, watch);
      Map<String, String> keys = new HashMap<>();
      for (String key : plan.keys()) {
        plan.topics().stream()
            .flatMap(topic -> topic.tables().stream())
            .flatMap(table -> dataset.edits().earlierNamesOf(table, key).stream())
            .filter(old -> !plan.keys().contains(old))
            .forEach(old -> keys.put(old, key));
      }
      if (!keys.isEmpty()) {
        LedgerEdit edit = new LedgerEdit(base, watch.name());
        edit.refile(
            scope -> plan.scopeNamed(renamed(scope, keys)).map(WatchScope::key).orElse(scope));
        steps.add(edit.step());
      }
    }
    return steps;
  }

  @Override
  public Update begin(
      SegmentContext segmentContext, Request request, StoreTransaction transaction) {
    Supplier<Update> ledgers =
        () ->
            request.command().watch().isPresent()
                ? WatchedLoad.admit(segmentContext, request, transaction)
                : ManualLoad.admit(segmentContext, request, transaction);
    return DueLoad.around(ledgers, segmentContext, request, transaction);
  }

  private static String renamed(String scope, Map<String, String> keys) {
    return Stream.of(scope.split("/", -1))
        .map(part -> part.split("=", 2))
        .map(pair -> keys.getOrDefault(pair[0], pair[0]) + "=" + pair[pair.length - 1])
        .sorted()
        .collect(Collectors.joining("/"));
  }
}
