package dev.loadline.sql.internal.incremental;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.SameCells;
import dev.loadline.store.internal.batch.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What one operation does to a {@link GroupPage}, which it changes in place. */
final class PageUpdate {
  /** More are not kept for undoing, and the page is dropped instead. */
  private static final int MOST_ROWS_UNDONE = 1 << 14;

  /** Groups as they were before their first changed row. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Earlier(int[] groups, boolean[] existed, Batch results) {}

  @SuppressWarnings("ArrayRecordComponent")
  private record Applied(Batch rows, int[] groups, boolean added) {}

  private final GroupPage page;
  private final @Nullable Object partition;
  private final Set<Integer> touched = new HashSet<>();
  private final Set<Integer> inDoubt = new TreeSet<>();
  private final List<Earlier> earlier = new ArrayList<>(2);
  private final List<Applied> applied = new ArrayList<>(2);
  private final List<Batch> removed = new ArrayList<>(1);
  private final List<Batch> added = new ArrayList<>(1);
  private long rowsApplied;

  PageUpdate(GroupPage page, @Nullable Object partition) {
    this.page = page;
    this.partition = partition;
  }

  GroupPage page() {
    return page;
  }

  /** Added rows come first, so that a maximum which has been passed can leave. */
  void apply(Batch rows, boolean adds) {
    int[] groups = page.groupsOf(rows);
    remember(groups);
    if (adds) {
      page.add(rows, groups);
    } else {
      page.subtract(rows, groups, inDoubt::add);
    }
    rowsApplied += rows.size();
    if (rowsApplied <= MOST_ROWS_UNDONE) {
      applied.add(new Applied(rows, groups, adds));
    }
  }

  private void remember(int[] groups) {
    int[] fresh = new int[groups.length];
    int count = 0;
    for (int group : groups) {
      if (touched.add(group)) {
        fresh[count++] = group;
      }
    }
    if (count > 0) {
      int[] own = Arrays.copyOf(fresh, count);
      boolean[] existed = new boolean[count];
      for (int i = 0; i < count; i++) {
        existed[i] = page.exists(own[i]);
      }
      earlier.add(new Earlier(own, existed, page.results(own, partition)));
    }
  }

  /**
   * Reads the groups afresh whose state could not give up a row, and sees which results differ.
   *
   * @param input gives the page's rows with some keys, as they are now
   */
  void finish(Function<KeySet, Batches> input) {
    if (!inDoubt.isEmpty()) {
      int[] left = inDoubt.stream().mapToInt(group -> group).filter(page::hasRows).toArray();
      inDoubt.forEach(page::clear);
      input.apply(page.inputKeys(left)).forEach(rows -> page.add(rows, page.groupsOf(rows)));
    }
    for (Earlier old : earlier) {
      Batch now = page.results(old.groups, partition);
      boolean[] differs = new boolean[old.groups.length];
      for (int row = 0; row < differs.length; row++) {
        differs[row] = old.existed[row] != page.exists(old.groups[row]);
        for (int id = now.width() - 1; id >= 0 && !differs[row]; id--) {
          differs[row] = !SameCells.at(old.results.column(id), row, now.column(id), row);
        }
      }
      keep(old.results.filter(row -> differs[row] && old.existed[row]), removed);
      keep(now.filter(row -> differs[row] && page.exists(old.groups[row])), added);
    }
  }

  private static void keep(Batch rows, List<Batch> list) {
    if (rows.size() > 0) {
      list.add(rows.materialized());
    }
  }

  List<Batch> removed() {
    return removed;
  }

  List<Batch> added() {
    return added;
  }

  /** The aggregate's rows with these keys, as they were. */
  List<Batches> rowsBefore(KeySet wanted, int[] keyPlaces) {
    int[] groups = touched.stream().mapToInt(group -> group).toArray();
    KeySet inputKeys = page.inputKeys(groups);
    Vector[] keys =
        Arrays.stream(inputKeys.columns()).mapToObj(inputKeys::cells).toArray(Vector[]::new);
    List<Batch> then =
        earlier.stream()
            .map(old -> old.results.filter(row -> old.existed[row]).materialized())
            .filter(rows -> rows.size() > 0)
            .toList();
    return Delta.both(
        KeySet.of(keyPlaces, keys, groups.length).reject(page.rows(wanted, partition)),
        wanted.select(List.of(Batches.of(then))));
  }

  /** Takes the changed rows back. False if that has left the page wrong. */
  boolean undo() {
    AtomicBoolean sound = new AtomicBoolean(rowsApplied <= MOST_ROWS_UNDONE);
    for (int i = applied.size() - 1; i >= 0 && sound.get(); i--) {
      Applied step = applied.get(i);
      if (step.added) {
        page.subtract(step.rows, step.groups, group -> sound.set(false));
      } else {
        page.add(step.rows, step.groups);
      }
    }
    return sound.get();
  }
}
