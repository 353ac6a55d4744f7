package dev.loadline.sql.internal.incremental;

import static java.util.Objects.requireNonNull;

import dev.loadline.processor.internal.dataset.builtin.TriggerMemory;
import dev.loadline.processor.internal.dataset.builtin.TriggerTables.Version;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.SameCells;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.transaction.TableChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate's pages in the segment's {@link TriggerMemory}, during one firing. A page that is
 * not there is made from a scan of its input. One that would be too large is never made, and its
 * groups are worked out by the operator whenever they are wanted.
 */
final class KeptGroups {
  /** The partition of the one page of an aggregate that has no partition column. */
  private static final Object ONLY = new Object();

  private static final TriggerMemory.Page TOO_LARGE = () -> 0;

  private record PageName(AggregateStep step, Object partition) {}

  @SuppressWarnings("serial")
  private static final class NoRoom extends RuntimeException {}

  private final AggregateStep step;
  private final GroupCalls calls;
  private final TriggerFiring firing;
  private final TriggerMemory memory;

  /** For the pages that the operation has changed, their rows as they were. */
  private final Map<Object, Function<KeySet, List<Batches>>> earlier = new HashMap<>();

  private boolean allAreStale;

  /** For the pages that this firing makes, which may all be in use at once. */
  private long room;

  KeptGroups(AggregateStep step, GroupCalls calls, TriggerFiring firing) {
    this.step = step;
    this.calls = calls;
    this.firing = firing;
    memory = firing.tables().memory();
    room = memory.mostBytes();
  }

  static void dropAll(TriggerMemory memory, AggregateStep step) {
    memory.dropAll(name -> name instanceof PageName page && page.step.equals(step));
  }

  /** Brings the pages up to date, or drops them. */
  Delta follow(Delta below) {
    KeySet region = below.region();
    if (region == null) {
      return followRows(below);
    }
    if (region.has(step.pageColumn())) {
      List<Object> stale = region.values(step.pageColumn(), step.pageType());
      for (Object partition : stale) {
        PageName name = new PageName(step, partition);
        earlier.put(
            partition,
            memory.get(name) instanceof GroupPage page
                ? wanted -> page.rows(wanted, partition)
                : workedOutBefore(partition));
        memory.drop(name);
      }
      return Delta.ofRegion(step, firing, pages(stale));
    }
    if (region.isAll()
        || (step.pagePlace() < 0 && !(memory.get(new PageName(step, ONLY)) instanceof GroupPage))) {
      dropAll(memory, step);
      allAreStale = true;
      return Delta.ofRegion(step, firing, KeySet.ALL);
    }
    return followRows(below);
  }

  private Delta followRows(Delta below) {
    Map<Object, Optional<PageUpdate>> updates = new LinkedHashMap<>();
    int[] needed = step.input().needed();
    firing.inOrder(below.added(), needed).forEach(rows -> route(rows, true, updates));
    firing.inOrder(below.removed(), needed).forEach(rows -> route(rows, false, updates));
    List<Batch> removed = new ArrayList<>();
    List<Batch> added = new ArrayList<>();
    List<Object> notKept = new ArrayList<>();
    updates.forEach(
        (partition, update) -> {
          if (update.isPresent()) {
            finish(partition, update.get());
            removed.addAll(update.get().removed());
            added.addAll(update.get().added());
          } else {
            notKept.add(partition);
            earlier.put(partition, workedOutBefore(partition));
          }
        });
    Delta kept = Delta.of(removed, added);
    if (notKept.isEmpty()) {
      return kept;
    }
    KeySet changed = step.changedGroups(below, firing).within(pages(notKept));
    return changed.isAll()
        ? Delta.ofRegion(step, firing, changed)
        : new Delta(
            version ->
                Delta.both(kept.rows().apply(version), step.workedOut(firing, version, changed)),
            null);
  }

  /** The pages are ahead of the tables until the series ends, and so out of the memory. */
  TableChange.ByRows follow(TableChange.ByRows below, SeriesDeltas series) {
    Map<Object, TableChange.ByRows> byPage = new LinkedHashMap<>();
    Function<Object, TableChange.ByRows> own =
        partition ->
            byPage.computeIfAbsent(
                partition, first -> new TableChange.ByRows(new ArrayList<>(), new ArrayList<>()));
    below
        .removed()
        .forEach(rows -> route(rows, (page, some) -> own.apply(page).removed().add(some)));
    below.added().forEach(rows -> route(rows, (page, some) -> own.apply(page).added().add(some)));
    if (Stream.concat(below.removed().stream(), below.added().stream()).mapToInt(Batch::size).sum()
        > Batch.MOST_ROWS / 2) {
      throw new SeriesDeltas.GivenUp();
    }
    int[] needed = SeriesDeltas.withNumber(step.input());
    TableChange.ByRows all = new TableChange.ByRows(new ArrayList<>(), new ArrayList<>());
    byPage.forEach(
        (partition, rows) -> {
          PageName name = new PageName(step, partition);
          // To make a page would read the steps below, whose own pages are ahead by now.
          if (!(memory.get(name) instanceof GroupPage page)) {
            throw new SeriesDeltas.GivenUp();
          }
          memory.drop(name);
          SeriesUpdate update =
              new SeriesUpdate(
                  page,
                  partition,
                  NumberedRows.sort(rows.removed(), needed, series.commands()),
                  NumberedRows.sort(rows.added(), needed, series.commands()));
          TableChange.ByRows changed = update.apply();
          series.atEnd(
              stayed -> {
                update.undoFrom(stayed);
                memory.put(name, page, () -> {});
              });
          all.removed().addAll(changed.removed());
          all.added().addAll(changed.added());
        });
    return all;
  }

  private void route(Batch rows, boolean adds, Map<Object, Optional<PageUpdate>> updates) {
    route(
        rows,
        (partition, some) ->
            updates
                .computeIfAbsent(partition, this::begin)
                .ifPresent(update -> update.apply(some, adds)));
  }

  /** Hands over each stretch of rows with its partition. */
  private void route(Batch rows, BiConsumer<Object, Batch> pages) {
    if (step.pagePlace() < 0) {
      pages.accept(ONLY, rows);
      return;
    }
    Vector cells = rows.column(step.pageColumn());
    for (int from = 0, to = 1; from < rows.size(); to++) {
      if (to == rows.size() || !SameCells.at(cells, from, cells, to)) {
        pages.accept(requireNonNull(cells.get(from)), rows.slice(from, to));
        from = to;
      }
    }
  }

  /** The page is out of the memory while it changes, so a failure meanwhile leaves none behind. */
  private Optional<PageUpdate> begin(Object partition) {
    GroupPage page = page(partition, Version.BEFORE);
    if (page == null) {
      return Optional.empty();
    }
    memory.drop(new PageName(step, partition));
    return Optional.of(new PageUpdate(page, partition));
  }

  private void finish(Object partition, PageUpdate update) {
    update.finish(
        keys ->
            firing.inOrder(
                step.input().rows(firing, Version.AFTER, keys.times(inputOf(partition))),
                step.input().needed()));
    PageName name = new PageName(step, partition);
    memory.put(
        name,
        update.page(),
        () -> {
          if (!update.undo()) {
            memory.drop(name);
          }
        });
    earlier.put(partition, wanted -> update.rowsBefore(wanted, calls.keyPlaces()));
  }

  /** Only once the pages are up to date. */
  List<Batches> rows(Version version, KeySet wanted) {
    if (version == Version.BEFORE && allAreStale) {
      return step.workedOut(firing, version, wanted);
    }
    List<Batches> parts = new ArrayList<>();
    List<Object> notKept = new ArrayList<>();
    for (Object partition : partitionsOf(wanted)) {
      var before = version == Version.BEFORE ? earlier.get(partition) : null;
      GroupPage page = before == null ? page(partition, Version.AFTER) : null;
      if (before != null) {
        parts.addAll(before.apply(wanted));
      } else if (page != null) {
        parts.addAll(page.rows(wanted, partition));
      } else {
        notKept.add(partition);
      }
    }
    parts.addAll(notKept.isEmpty() ? List.of() : workedOut(version, wanted, notKept));
    return parts;
  }

  private Function<KeySet, List<Batches>> workedOutBefore(Object partition) {
    return wanted -> workedOut(Version.BEFORE, wanted, List.of(partition));
  }

  private List<Batches> workedOut(Version version, KeySet wanted, List<Object> partitions) {
    return step.workedOut(firing, version, wanted.within(pages(partitions)));
  }

  private List<Object> partitionsOf(KeySet wanted) {
    int place = step.pagePlace();
    return place < 0
        ? List.of(ONLY)
        : wanted.has(place)
            ? wanted.values(place, step.pageType())
            : firing.partitions(step.partitionedLike(place));
  }

  private KeySet pages(List<Object> partitions) {
    return step.pagePlace() < 0
        ? KeySet.ALL
        : KeySet.of(step.pagePlace(), step.pageType(), partitions);
  }

  private KeySet inputOf(Object partition) {
    return pages(List.of(partition)).moved(place -> step.pageColumn());
  }

  /** One that has to be made is made from this version of the input. */
  private @Nullable GroupPage page(Object partition, Version version) {
    PageName name = new PageName(step, partition);
    TriggerMemory.Page known = memory.get(name);
    if (known != null || room <= 0) {
      return known instanceof GroupPage page ? page : null;
    }
    try {
      GroupPage page =
          firing.inScope(() -> made(step.input().rows(firing, version, inputOf(partition))));
      room -= page.heapBytes();
      memory.put(name, page);
      return page;
    } catch (NoRoom e) {
      memory.put(name, TOO_LARGE);
      return null;
    }
  }

  private GroupPage made(List<Batches> parts) {
    GroupPage page = new GroupPage(calls);
    AtomicLong bytes = new AtomicLong();
    BiConsumer<GroupPage, Batch> add =
        (own, rows) -> {
          long before = own.heapBytes();
          own.add(rows, own.groupsOf(rows));
          if (bytes.addAndGet(own.heapBytes() - before) > memory.mostBytes() / 2) {
            throw new NoRoom();
          }
        };
    if (!page.canMerge()) {
      firing.inOrder(parts, step.input().needed()).forEach(rows -> add.accept(page, rows));
      return page;
    }
    List<GroupPage> pages = firing.sharedRun().fold(parts, () -> new GroupPage(calls), add);
    pages.subList(1, pages.size()).forEach(pages.getFirst()::merge);
    return pages.getFirst();
  }
}
