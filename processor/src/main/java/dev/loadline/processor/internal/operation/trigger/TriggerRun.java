package dev.loadline.processor.internal.operation.trigger;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.internal.command.request.UserCode;
import dev.loadline.processor.internal.dataset.NamedTrigger;
import dev.loadline.processor.internal.dataset.builtin.TriggerMemory;
import dev.loadline.processor.internal.seal.Seals;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;

/** Runs a trigger on the calling thread. */
public final class TriggerRun {

  private TriggerRun() {}

  /**
   * The trigger's net changes to rows that are not sealed, which are not applied yet, or a {@link
   * LoadException}.
   */
  public static List<Change> changesOf(
      NamedTrigger trigger,
      StoreTransaction operation,
      OperationContext context,
      ScheduledExecutorService alarms,
      WorkerPool workerPool,
      TriggerMemory memory,
      Seals seals) {
    operation.scratch().checkGuard();
    StoreTransaction own = operation.nested();
    TimeLimit limit = new TimeLimit(trigger.options().timeLimit(), alarms);
    GuardedTransaction guarded =
        new GuardedTransaction(trigger, operation, own, limit, workerPool, memory, seals);
    try (limit) {
      trigger.logic().run(guarded, context);
    } catch (Throwable thrown) {
      guarded.requireSound();
      LoadException failure =
          UserCode.failure(ErrorCode.TRIGGER_FAILED, "Trigger " + trigger.name(), thrown);
      throw limit.hasPassed() ? timedOut(trigger) : failure;
    }
    guarded.requireSound();
    if (limit.hasPassed()) {
      throw timedOut(trigger);
    }
    List<Change> changes = new ArrayList<>(guarded.batches().written());
    changes.addAll(own.netChanges());
    return seals.hold(changes, operation.scratch());
  }

  private static LoadException timedOut(NamedTrigger trigger) {
    return new LoadException(
        ErrorCode.TRIGGER_TIMED_OUT,
        "Trigger %s passed its time limit of %s ms. Nothing was changed. Make it faster, or raise its timeLimit."
            .formatted(trigger.name(), trigger.options().timeLimit().toMillis()));
  }
}
