package dev.loadline.processor.internal.watch;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.operation.CommittedState;
import dev.loadline.processor.internal.operation.OperationResult;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.processor.internal.watch.ledger.Ledger;
import dev.loadline.processor.internal.watch.plan.WatchPlan;
import dev.loadline.store.Row;
import dev.loadline.store.internal.transaction.StoreTransaction;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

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

  @Override
  public Update begin(
      SegmentContext segmentContext, Request request, StoreTransaction transaction) {
    return request.command().watch().isPresent()
        ? WatchedLoad.admit(segmentContext, request, transaction)
        : ManualLoad.admit(segmentContext, request, transaction);
  }
}
