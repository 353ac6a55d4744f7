package dev.loadline.processor.internal.history.replay;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.processor.internal.dataset.builtin.Unsealing;
import dev.loadline.processor.internal.dataset.plan.Planner;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.operation.OperationResult;
import dev.loadline.processor.internal.operation.SealEdit;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.processor.internal.seal.Seal;
import dev.loadline.processor.internal.seal.SealScope;
import dev.loadline.processor.internal.seal.Seals;
import dev.loadline.store.Table;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.value.Values;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;

/** A {@code SEAL} or an {@code UNSEAL} as it reaches a segment. */
public record SealCommand(Command command, Seal.Origin origin) {
  /** To a trigger, an unseal is a rebuild of its scope. */
  private record Context(
      String commandId,
      List<String> topics,
      Scope scope,
      Instant time,
      String column,
      List<Object> values)
      implements OperationContext, Unsealing {
    @Override
    public OperationType operationType() {
      return OperationType.REBUILD;
    }

    @Override
    public List<String> files() {
      return List.of();
    }
  }

  public static boolean isOne(OperationType operation) {
    return operation == OperationType.SEAL || operation == OperationType.UNSEAL;
  }

  /**
   * Throws a {@link LoadException} for the command's faults, and anything else for the machine's.
   */
  public OperationResult run(SegmentContext segmentContext, StoreTransaction present) {
    Definition dataset = segmentContext.dataset();
    Tables tables = present.tables(() -> {});
    SealScope scope = SealScope.check(command, dataset, tables);
    SealEdit edit = new SealEdit(present);
    List<Seal> lifted =
        command.operation() == OperationType.UNSEAL
            ? Seal.allIn(tables).stream().filter(scope::contains).toList()
            : List.of();
    lifted.forEach(edit::remove);
    if (command.operation() == OperationType.SEAL) {
      scope.valuesIn(tables).stream()
          .filter(value -> Seal.find(tables, scope.column(), value).isEmpty())
          .map(value -> new Seal(scope.column(), Values.text(value), origin))
          .filter(seal -> seal.segments(dataset).anyMatch(one -> one == segmentContext.segment()))
          .forEach(edit::add);
    }
    FetchlessOperation work = new FetchlessOperation(segmentContext, present);
    work.step(Step.Kind.SEAL, "", RecordedAnswer.changes(edit.step()));
    work.list(edit.listed());
    deriveAgain(lifted, origin.id(), origin.time(), dataset, work, work::fire);
    return work.effect(command);
  }

  /**
   * Fires the triggers that those seals, all of one column, may have held back, and those that they
   * fire.
   */
  static void deriveAgain(
      List<Seal> lifted,
      String id,
      Instant time,
      Definition dataset,
      FetchlessOperation work,
      BiConsumer<NamedTrigger, OperationContext> fire) {
    if (lifted.isEmpty()) {
      return;
    }
    String column = lifted.getFirst().column();
    List<Table> tables = Seals.tablesKeyedBy(column, dataset);
    List<String> held =
        tables.stream().map(Table::name).filter(name -> !dataset.isReference(name)).toList();
    List<Object> values =
        tables.stream()
            .limit(1)
            .flatMap(
                table ->
                    lifted.stream()
                        .flatMap(seal -> seal.valueAs(table.column(column).type()).stream()))
            .toList();
    List<String> topics =
        dataset.topics().values().stream()
            .filter(topic -> !Collections.disjoint(topic.tables(), held))
            .map(Topic::name)
            .toList();
    List<String> writers =
        dataset.triggers().values().stream()
            .filter(trigger -> !values.isEmpty() && !Collections.disjoint(trigger.outputs(), held))
            .map(NamedTrigger::name)
            .toList();
    for (NamedTrigger trigger : Planner.triggers(dataset, List.of(), writers)) {
      fire.accept(
          trigger,
          new Context(
              id, topics, Scope.EMPTY.with(column, new Scope.AnyOf(values)), time, column, values));
    }
  }
}
