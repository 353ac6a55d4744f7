package dev.loadline.sql.internal.trigger;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.internal.definition.Churn;
import dev.loadline.processor.trigger.Transaction;
import dev.loadline.sql.SqlException;
import dev.loadline.sql.internal.engine.Memory;
import dev.loadline.sql.internal.engine.Run;
import dev.loadline.store.Query;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** One run of a SQL trigger or an assertion, in one operation. */
final class Firing {

  private final Transaction transaction;
  private final OperationContext context;

  /** Not shared, so that other work never decides whether a command fails. */
  private final Memory memory = new Memory(Runtime.getRuntime().maxMemory() / 3);

  private Firing(Transaction transaction, OperationContext context) {
    this.transaction = transaction;
    this.context = context;
  }

  /** Does the work, in which a {@link SqlException} fails the operation in the trigger's name. */
  static void run(
      String trigger, Transaction transaction, OperationContext context, Consumer<Firing> work) {
    try {
      work.accept(new Firing(transaction, context));
    } catch (SqlException e) {
      throw new LoadException(
          ErrorCode.TRIGGER_FAILED,
          "Trigger %s failed%s: %s Nothing was changed.".formatted(trigger, place(e), e.reason()));
    }
  }

  /** Plans a trigger, where a {@link SqlException} is a problem of this key of the trigger's. */
  static <T> T planning(String trigger, String key, Supplier<T> work) {
    try {
      return work.get();
    } catch (SqlException e) {
      throw new DatasetException(
          "Trigger %s%s: %s".formatted(trigger, place(e), e.reason()), "triggers", trigger, key);
    }
  }

  private static String place(SqlException thrown) {
    return thrown
        .position()
        .map(at -> " at line %s, column %s of its statement".formatted(at.line(), at.column()))
        .orElse("");
  }

  Transaction transaction() {
    return transaction;
  }

  /** A run on these rows of each table. The trigger's time limit stops it by interruption. */
  Run newRun(Function<String, Query> tables) {
    return new Run(tables, context.time(), () -> {}, memory);
  }

  boolean isRebuild() {
    return context.operationType() == OperationType.REBUILD;
  }

  /** Whether a row is other than before. A reload of the same rows is no change. */
  boolean hasChanged(String table) {
    return !transaction.added(table).isEmpty() || !transaction.removed(table).isEmpty();
  }

  Optional<Churn> churn() {
    return context instanceof Churn.Source source ? Optional.of(source.churn()) : Optional.empty();
  }
}
