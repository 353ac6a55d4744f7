package dev.loadline.processor.internal.operation;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.Difference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Applies steps' changes to the operation's transaction, and keeps their record and counts. */
public final class StepLog {

  private static final Outcome.TableCounts NOTHING = new Outcome.TableCounts(0, 0);

  private final StoreTransaction transaction;
  private final List<Step> steps = new ArrayList<>();
  private final Map<String, Outcome.TableCounts> tables = new LinkedHashMap<>();
  private List<Step.Applied> applied = new ArrayList<>();

  public StepLog(StoreTransaction transaction) {
    this.transaction = transaction;
  }

  /** Lists the tables in the outcome, even if no row of theirs changes. */
  public void touch(Collection<String> names) {
    names.forEach(table -> tables.putIfAbsent(table, NOTHING));
  }

  public void apply(Change change) {
    apply(change, false);
  }

  /** For a topic's rows, whose deletes may meet no row. */
  void applyDelivered(Change change) {
    apply(change, true);
  }

  private void apply(Change change, boolean isDelivered) {
    TableLayout table = transaction.catalog().layout(change.partition().table());
    long written = change instanceof Change.Write write ? write.entries().rows() : 0;
    if (!Catalog.isHidden(table.table().name())) {
      long deleted = transaction.rowsRemovedBy(change);
      long notFound =
          isDelivered && change instanceof Change.Write write
              ? write.entries().deletions() - deleted
              : 0;
      tables.merge(
          table.table().name(),
          new Outcome.TableCounts(written, deleted, notFound),
          Outcome.TableCounts::plus);
    }
    applied.add(
        new Step.Applied(
            change, table.table().publishesChanges() ? transaction.rowsReplacedBy(change) : null));
    transaction.apply(change);
  }

  /** Makes a step of the changes that were applied since the last one. */
  public void endStep(Step.Kind kind, String name, List<Step.Unloading> conditions) {
    steps.add(new Step(kind, name, conditions, applied));
    applied = new ArrayList<>();
  }

  /** Adds a last step, whose changes nothing in the operation reads. */
  void add(Step step) {
    steps.add(step);
  }

  /** How many rows the steps so far have written or removed in the table. */
  public long rowsTouched(String table) {
    Outcome.TableCounts counts = tables.getOrDefault(table, NOTHING);
    return counts.written() + counts.deleted();
  }

  public List<Step> steps() {
    return steps;
  }

  /** What the journal is to have: the steps, or of a dry run at most its net changes. */
  public List<Step> stepsFor(Command command) {
    if (!command.showDiff()) {
      return command.dryRun() ? List.of() : steps;
    }
    List<Step.Applied> changes =
        tables.keySet().stream()
            .flatMap(
                table ->
                    transaction.changedPartitions(transaction.catalog().layout(table)).stream())
            .map(partition -> NetRows.of(transaction, partition))
            .toList();
    return List.of(new Step(Step.Kind.DRY_RUN, "", List.of(), changes));
  }

  public Map<String, Outcome.TableCounts> tables() {
    return tables;
  }

  /** The net change of each touched table. It reads every row that was written or removed. */
  public Map<String, Outcome.TableDiff> diff() {
    Map<String, Outcome.TableDiff> diffs = new LinkedHashMap<>();
    tables.keySet().forEach(table -> diffs.put(table, diff(transaction.catalog().layout(table))));
    return diffs;
  }

  private Outcome.TableDiff diff(TableLayout table) {
    long inserted = 0;
    long updated = 0;
    long removed = 0;
    long unchanged = 0;
    for (Partition partition : transaction.changedPartitions(table)) {
      Difference rows = transaction.difference(partition);
      for (Difference.Pair pair = rows.next(); pair != null; pair = rows.next()) {
        if (pair.before() == null) {
          inserted++;
        } else if (pair.after() == null) {
          removed++;
        } else {
          updated++;
        }
      }
      unchanged += rows.unchanged();
    }
    return new Outcome.TableDiff(inserted, updated, removed, unchanged);
  }
}
