package dev.loadline.processor.internal.journal;

import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.Recoding;
import dev.loadline.store.internal.view.View;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What follows from a table that has lost a column or has had one widened. Its rows are then
 * written again under a new id, and what the journal has under the old one is recoded whenever it
 * is used.
 *
 * @param catalog at least as new as any entry that this is given
 */
public record Migration(Catalog catalog, Scratch scratch) {

  /** The writes that bring a store's rows from their retired ids to the present ones. */
  public List<Change> writesFor(View rows) {
    List<Change> writes = new ArrayList<>();
    for (TableLayout retired : catalog.retired()) {
      recodingOf(retired.id())
          .ifPresent(
              recoding ->
                  rows.partitions(retired.id()).stream()
                      .map(partition -> recoding.copy(rows, partition, scratch))
                      .filter(write -> write.entries().rows() > 0)
                      .forEach(writes::add));
    }
    return writes;
  }

  /** The steps in the present layouts, less what they did to dropped tables and any migration. */
  public List<Step> present(List<Step> steps) {
    return steps.stream()
        .filter(step -> step.kind() != Step.Kind.MIGRATE)
        .map(this::present)
        .toList();
  }

  /** The same for whole tables' rows, by id. */
  public SortedMap<Integer, SortedRun> present(SortedMap<Integer, SortedRun> tables) {
    SortedMap<Integer, SortedRun> present = new TreeMap<>();
    tables.forEach(
        (id, rows) ->
            recodingOf(id)
                .ifPresentOrElse(
                    recoding -> present.put(recoding.to().id(), recoding.run(rows, scratch)),
                    () ->
                        present.put(
                            id,
                            catalog.isRetired(id)
                                ? new SortedRun.Builder(scratch).build()
                                : rows)));
    return present;
  }

  /**
   * For rows that are kept in the present layouts while they pass a change of schema: takes from
   * them what that dropped, and has been declared again since.
   */
  public List<Change> dropsBetween(Catalog before, Catalog after, View rows) {
    List<Change> changes = new ArrayList<>();
    for (TableLayout old : before.layouts()) {
      Optional<TableLayout> present = catalog.successorOf(old.id());
      if (before.isRetired(old.id()) || !after.isRetired(old.id()) || present.isEmpty()) {
        continue;
      }
      TableLayout table = present.get();
      Set<String> lost = new HashSet<>(catalog.layout(old.id()).table().columnNames());
      lost.retainAll(table.table().columnNames());
      Optional<TableLayout> next = after.successorOf(old.id());
      next.ifPresent(
          then ->
              catalog.layout(then.id()).columnsById().stream()
                  .limit(then.columnsById().size())
                  .forEach(kept -> lost.remove(kept.name())));
      for (Partition partition :
          lost.isEmpty() ? List.<Partition>of() : rows.partitions(table.id())) {
        changes.add(new Change.Drop(partition));
        next.ifPresent(
            then -> changes.add(new Recoding(table, table, lost).copy(rows, partition, scratch)));
      }
    }
    return changes;
  }

  private Step present(Step step) {
    return new Step(
        step.kind(),
        step.name(),
        step.conditions().stream()
            .flatMap(
                unloading ->
                    inPresentLayout(
                        unloading.table(),
                        unloading,
                        recoding -> new Step.Unloading(recoding.to().id(), unloading.condition())))
            .toList(),
        step.changes().stream()
            .flatMap(
                applied ->
                    inPresentLayout(
                        applied.change().partition().table(),
                        applied,
                        recoding -> recoded(applied, recoding)))
            .toList());
  }

  private <T> Stream<T> inPresentLayout(int table, T part, Function<Recoding, T> recoded) {
    return Catalog.labelOf(catalog.layout(table)).isEmpty()
        ? Stream.of(part)
        : recodingOf(table).map(recoded).stream();
  }

  private Step.Applied recoded(Step.Applied applied, Recoding recoding) {
    SortedRun oldRows = applied.oldRows();
    return new Step.Applied(
        recoding.change(applied.change(), scratch),
        oldRows == null ? null : recoding.run(oldRows, scratch));
  }

  private Optional<Recoding> recodingOf(int id) {
    return catalog.successorOf(id).map(present -> new Recoding(catalog.layout(id), present));
  }
}
