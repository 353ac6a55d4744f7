package dev.loadline.sql.internal.trigger;

import dev.loadline.processor.trigger.Transaction;
import dev.loadline.sql.internal.dialect.Statement;
import dev.loadline.sql.internal.engine.Groups;
import dev.loadline.sql.internal.engine.Memory;
import dev.loadline.sql.internal.engine.Run;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Keeps a {@link Summation}'s table up to date from the rows that changed. It remembers each
 * group's exact totals, which the table itself has only rounded, or not at all.
 */
final class GroupTotals {

  /** A changed row costs about this many times as much to apply as a row costs to read in bulk. */
  private static final int COST_OF_A_CHANGED_ROW = 4;

  /**
   * One slice to bring up to date.
   *
   * @param results selects the slice's rows in the target
   */
  record Work(Firing firing, Locality locality, Slice slice, Condition results, State.Page page) {

    Transaction transaction() {
      return firing.transaction();
    }

    Function<String, Query> within(Function<String, Query> tables) {
      return locality.within(slice, tables);
    }
  }

  private final Summation summation;
  private final String input;
  private final Target target;

  private GroupTotals(Summation summation, String input, Target target) {
    this.summation = summation;
    this.input = input;
    this.target = target;
  }

  /** Empty for a statement that is no summation. */
  static Optional<GroupTotals> of(Statement statement, Target target, Locality locality) {
    return Summation.of(statement, locality.whole().isEmpty())
        .map(
            summation ->
                new GroupTotals(summation, statement.tables().keySet().iterator().next(), target));
  }

  /** With {@code afresh}, nothing is remembered of the slice. */
  void update(Work work, boolean afresh) {
    long rowsBefore = work.page.inputRows();
    if (afresh || rowsBefore == 0 || rowsTouched(work) * COST_OF_A_CHANGED_ROW > rowsBefore) {
      recompute(work);
    } else {
      applyChanges(work, rowsBefore);
    }
  }

  private long rowsTouched(Work work) {
    return work.firing
        .churn()
        .map(
            churn ->
                work.slice instanceof Slice.Partitions(List<Object> values)
                    ? values.stream().mapToLong(value -> churn.rowsTouched(input, value)).sum()
                    : churn.rowsTouched(input))
        .orElse(0L);
  }

  private void recompute(Work work) {
    Function<String, Query> rows = work.within(work.transaction()::query);
    Run run = work.firing.newRun(rows);
    try (Memory.Share memory = run.newShare()) {
      Groups<Summation.Group> groups = summation.newGroups(work.slice, memory);
      summation.add(run, 1, groups);
      work.page.clear();
      work.page.setInputRows(rows.apply(input).count());
      groups.all().forEach(group -> remember(group, work.page));
      target.replace(
          work.transaction(),
          work.results,
          result ->
              groups
                  .all()
                  .forEach(group -> summation.result(group, run.evaluation()).ifPresent(result)));
    }
  }

  private void applyChanges(Work work, long rowsBefore) {
    Transaction transaction = work.transaction();
    Function<String, Query> removed = work.within(transaction::removed);
    Function<String, Query> added = work.within(transaction::added);
    Run run = work.firing.newRun(added);
    try (Memory.Share memory = run.newShare()) {
      Groups<Summation.Group> changes = summation.newGroups(work.slice, memory);
      summation.add(work.firing.newRun(removed), -1, changes);
      summation.add(run, 1, changes);
      work.page.setInputRows(
          rowsBefore + added.apply(input).count() - removed.apply(input).count());
      // All old rows go before any new one comes, since a key may pass from one group to another.
      for (Summation.Group change : changes.all()) {
        Summation.Group before = summation.emptyGroup(change.key);
        work.page.group(change.keyText()).ifPresent(before::add);
        summation
            .result(before, run.evaluation())
            .ifPresent(
                old -> transaction.delete(target.table().name(), target.keyOf(target.row(old))));
        change.add(before.totalsText());
      }
      for (Summation.Group after : changes.all()) {
        remember(after, work.page);
        summation
            .result(after, run.evaluation())
            .ifPresent(row -> target.insert(transaction, target.row(row)));
      }
    }
  }

  private static void remember(Summation.Group group, State.Page page) {
    page.setGroup(group.keyText(), group.rows == 0 ? null : group.totalsText());
  }
}
