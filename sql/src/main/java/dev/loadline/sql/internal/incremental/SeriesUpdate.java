package dev.loadline.sql.internal.incremental;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.aggregate.GroupTable;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.batch.SameCells;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.transaction.TableChange.ByRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * What a series of commands does to a {@link GroupPage}, which it changes in place. A group has a
 * version before the series, and one after each command that has a row of it.
 */
final class SeriesUpdate {

  /** Removed or added rows of the aggregate's input, and each one's group. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Side(NumberedRows rows, int[] groups) {

    int[] groupsOf(int command) {
      return Arrays.copyOfRange(groups, rows.start(command), rows.ends()[command]);
    }
  }

  private final GroupPage page;
  private final Object partition;
  private final Side removed;
  private final Side added;
  private final int commands;

  /** A row for each version. */
  private final List<Batch> results = new ArrayList<>();

  // By version.
  private final boolean[] exists;
  private final int[] previous;
  private final long[] madeBy;

  /** For each group in the series, by the order in which they came, its newest version. */
  private final int[] newest;

  /** For the removed rows and then the added ones, the group's place in that order. */
  private final int[] places;

  private final int[] touched;
  private int versions;

  SeriesUpdate(GroupPage page, Object partition, NumberedRows removed, NumberedRows added) {
    this.page = page;
    this.partition = partition;
    this.removed = sideOf(removed, page);
    this.added = sideOf(added, page);
    commands = added.ends().length;
    int[] all =
        Arrays.copyOf(this.removed.groups, this.removed.groups.length + this.added.groups.length);
    System.arraycopy(
        this.added.groups, 0, all, this.removed.groups.length, this.added.groups.length);
    GroupTable order = new GroupTable(List.of(ColumnType.LONG));
    places =
        order.add(
            new Vector[] {Vector.ofLongs(Arrays.stream(all).asLongStream().toArray())}, all.length);
    touched = new int[order.size()];
    for (int row = 0; row < all.length; row++) {
      touched[places[row]] = all[row];
    }
    newest = new int[touched.length];
    exists = new boolean[touched.length + all.length];
    previous = new int[exists.length];
    madeBy = new long[exists.length];
  }

  private static Side sideOf(NumberedRows rows, GroupPage page) {
    Batch all = rows.rows();
    return new Side(rows, all == null ? new int[0] : Arrays.copyOf(page.groupsOf(all), all.size()));
  }

  /** Applies all the commands, and gives the aggregate's rows that each has changed. */
  ByRows apply() {
    for (; versions < touched.length; versions++) {
      newest[versions] = versions;
      exists[versions] = page.exists(touched[versions]);
    }
    results.add(page.results(touched, partition));
    for (int command = 0; command < commands; command++) {
      change(command, added, removed);
      noteVersions(command);
    }
    return differences(BatchList.joined(results).materialized());
  }

  /** Takes back the commands from this one on. */
  void undoFrom(int first) {
    for (int command = commands - 1; command >= first; command--) {
      change(command, removed, added);
    }
  }

  private void change(int command, Side coming, Side going) {
    for (Batch rows : coming.rows.of(command)) {
      page.add(rows, coming.groupsOf(command));
    }
    for (Batch rows : going.rows.of(command)) {
      page.subtract(
          rows,
          going.groupsOf(command),
          group -> {
            throw new IllegalStateException(
                "An aggregate that follows series cannot give up a row.");
          });
    }
  }

  private void noteVersions(int command) {
    int first = versions;
    int[] groups = new int[count(removed, command) + count(added, command)];
    for (int i = 0, gone = count(removed, command); i < groups.length; i++) {
      int place =
          places[
              i < gone
                  ? removed.rows.start(command) + i
                  : removed.groups.length + added.rows.start(command) + i - gone];
      if (newest[place] < first) {
        groups[versions - first] = touched[place];
        exists[versions] = page.exists(touched[place]);
        previous[versions] = newest[place];
        madeBy[versions] = command;
        newest[place] = versions++;
      }
    }
    if (versions > first) {
      results.add(page.results(Arrays.copyOf(groups, versions - first), partition));
    }
  }

  private static int count(Side side, int command) {
    return side.rows.ends()[command] - side.rows.start(command);
  }

  private ByRows differences(Batch all) {
    int[] changed =
        IntStream.range(touched.length, versions)
            .filter(version -> differs(all, version))
            .toArray();
    return new ByRows(
        numbered(all, changed, version -> previous[version]),
        numbered(all, changed, version -> version));
  }

  private boolean differs(Batch all, int version) {
    boolean differs = exists[version] != exists[previous[version]];
    for (int id = all.width() - 1; id >= 0 && !differs; id--) {
      differs = !SameCells.at(all.column(id), version, all.column(id), previous[version]);
    }
    return differs;
  }

  private List<Batch> numbered(Batch all, int[] changed, IntUnaryOperator shown) {
    int[] rows = new int[changed.length];
    long[] numbers = new long[changed.length];
    int count = 0;
    for (int version : changed) {
      rows[count] = shown.applyAsInt(version);
      numbers[count] = madeBy[version];
      count += exists[rows[count]] ? 1 : 0;
    }
    return count == 0
        ? List.of()
        : List.of(all.select(rows, count).with(Vector.ofLongs(Arrays.copyOf(numbers, count))));
  }
}
