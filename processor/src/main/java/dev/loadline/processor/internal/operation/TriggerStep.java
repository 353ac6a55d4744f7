package dev.loadline.processor.internal.operation;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.processor.internal.operation.trigger.RowTriggerRun;
import dev.loadline.processor.internal.operation.trigger.TriggerRun;
import dev.loadline.processor.internal.seal.Seals;
import dev.loadline.processor.trigger.RowTrigger;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import dev.loadline.store.internal.view.Change;
import java.util.List;
import java.util.Map;

/** One trigger's turn in an operation's transaction. */
public record TriggerStep(
    SegmentContext segmentContext,
    StoreTransaction transaction,
    NamedTrigger trigger,
    Seals seals) {

  /** Its net changes as the row triggers leave them. They are not applied yet. */
  public List<Change> changes(OperationContext context, Map<String, RowTrigger> rowTriggers) {
    List<Change> changes =
        TriggerRun.changesOf(
            trigger,
            transaction,
            context,
            segmentContext.alarms(),
            segmentContext.workerPool(),
            segmentContext.triggerMemory(),
            seals);
    if (trigger.outputs().stream().anyMatch(rowTriggers::containsKey)) {
      // A row that keeps its old stamp is no change after all.
      StoreTransaction stamped = transaction.nested();
      RowTriggerRun stamps =
          new RowTriggerRun(rowTriggers, transaction, context, segmentContext.workerPool());
      changes.forEach(change -> stamped.apply(stamps.edited(change)));
      changes = stamped.netChanges();
    }
    changes.forEach(this::requireInSegment);
    return changes;
  }

  private void requireInSegment(Change change) {
    TableLayout table = transaction.catalog().layout(change.partition().table());
    if (segmentContext.dataset().segments() == 1
        || table.partitionId() < 0
        || Catalog.isHidden(table.table().name())) {
      return;
    }
    Object value = table.valueOf(change.partition());
    if (segmentContext.router().segmentOf(value) != segmentContext.segment()) {
      throw new LoadException(
          ErrorCode.OUT_OF_SCOPE,
          "Trigger %s wrote a row of %s with %s %s, which belongs to another segment. Nothing was changed. Keep the value of the rows that it reads, or use segments: 1."
              .formatted(
                  trigger.name(),
                  table.table(),
                  table.table().partitionBy().orElseThrow(),
                  Names.quote(Values.text(value))));
    }
  }
}
