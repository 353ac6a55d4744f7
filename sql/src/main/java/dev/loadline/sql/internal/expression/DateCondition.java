package dev.loadline.sql.internal.expression;

import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.expression.TrialContext;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A retention rule's {@code keep}. */
public final class DateCondition implements Predicate<LocalDate> {
  private final String column;
  private final Expression condition;
  private final InstantSource clock;

  public DateCondition(String column, String text, InstantSource clock) {
    this.column = column;
    this.clock = clock;
    Table dates = Table.named("Dates").column(column, ColumnType.DATE).key(column).build();
    condition =
        Expression.condition(
            text, new NameScope(dates, Map.of(), Set.of(), "keep sees only " + column + "."));
  }

  @Override
  public boolean test(LocalDate date) {
    TrialContext noOperation = TrialContext.ofPreview(List.of(), Scope.EMPTY, clock.instant());
    return condition.holds(EvaluationContext.of(Row.of(column, date), noOperation));
  }
}
