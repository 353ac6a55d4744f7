package dev.loadline.processor.internal.history.verify;

import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.processor.internal.dataset.builtin.TriggerMemory;
import dev.loadline.processor.internal.expression.TrialContext;
import dev.loadline.processor.internal.operation.trigger.TriggerRun;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.processor.internal.seal.Seals;
import dev.loadline.processor.internal.segment.LoaderPorts;
import dev.loadline.processor.trigger.RowTrigger;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.Overlay;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Runs a trigger as a {@code REBUILD} would, on the stored inputs, and keeps nothing. So a wrong
 * table is laid at its own trigger's door, and not at those downstream. Sealed rows stand as they
 * are.
 */
record Recompute(Definition dataset, LoaderPorts ports, SegmentView store) {

  /** Whether its tables hold its results and nothing else. */
  boolean appliesTo(NamedTrigger trigger) {
    Stream<String> loaded =
        dataset.topics().values().stream().flatMap(topic -> topic.tables().stream());
    Stream<String> derived =
        dataset.triggers().values().stream()
            .filter(other -> !other.name().equals(trigger.name()))
            .flatMap(other -> other.outputs().stream());
    return trigger.logic().isRebuilding()
        && Collections.disjoint(trigger.outputs(), Stream.concat(loaded, derived).toList());
  }

  List<Finding> findingsOf(NamedTrigger trigger, Scratch scratch) {
    if (hasNoRows(trigger)) {
      return List.of();
    }
    Catalog catalog = store.catalog();
    Overlay result = new Overlay(store.snapshot(), catalog, scratch);
    StoreTransaction inputs = new StoreTransaction(catalog, store.snapshot(), scratch);
    TriggerRun.changesOf(
            trigger,
            inputs,
            context(),
            ports.alarms(),
            WorkerPool.ALONE,
            new TriggerMemory(0),
            new Seals(dataset, inputs))
        .forEach(result::apply);
    store.snapshot().requireSound();
    var standard =
        new TableComparison.Standard(
            Finding.Check.TRIGGER, "a recompute of trigger " + trigger.name(), result);
    return trigger.outputs().stream()
        .sorted()
        .map(catalog::layout)
        .filter(table -> !result.patches(table.id()).isEmpty())
        .map(
            table ->
                new TableComparison(
                    table, store.snapshot(), standard, stamps(table.table().name())))
        .flatMap(comparison -> comparison.findings().stream())
        .toList();
  }

  /** It may never have fired, and a count of nothing would be a row. */
  private boolean hasNoRows(NamedTrigger trigger) {
    return Stream.concat(trigger.inputs().stream(), trigger.outputs().stream())
        .allMatch(
            table -> store.snapshot().partitions(store.catalog().layout(table).id()).isEmpty());
  }

  private Set<String> stamps(String table) {
    return Optional.ofNullable(dataset.rowTriggers().get(table))
        .map(RowTrigger::columns)
        .orElse(Set.of());
  }

  private TrialContext context() {
    return new TrialContext(
        "verify", OperationType.REBUILD, List.of(), Scope.EMPTY, ports.clock().wall());
  }
}
