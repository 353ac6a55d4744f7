package dev.loadline.processor.internal.feed;

import dev.loadline.processor.internal.journal.Step;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.Run;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.view.Change;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Works out what an operation's steps publish, in one pass over each partition's keys. Of a key's
 * history it leaves out what changed nothing, an unload that a load made good, and all of it if the
 * key ends as it began.
 */
final class NetChanges {
  private final List<Touch> touches;
  private final List<Touch> history = new ArrayList<>();

  private NetChanges(List<Touch> touches) {
    this.touches = touches;
  }

  /** The changes in the order of the steps. Their rows go to the scratch. */
  static List<Stretch> of(List<Step> steps, Catalog catalog, Scratch scratch) {
    Map<Partition, List<Placed>> partitions = new LinkedHashMap<>();
    int place = 0;
    for (Step step : steps) {
      for (Step.Applied applied : step.changes()) {
        Partition partition = applied.change().partition();
        if (applied.oldRows() != null) {
          partitions
              .computeIfAbsent(partition, first -> new ArrayList<>())
              .add(new Placed(place++, step, applied.change(), applied.oldRows()));
        }
      }
    }
    Map<Integer, Stretch> published = new TreeMap<>();
    partitions.forEach(
        (partition, changes) -> {
          var table = catalog.layout(partition.table());
          List<Touch> touches =
              changes.stream()
                  .map(change -> new Touch(change, new Stretch.Writer(table, change.step, scratch)))
                  .toList();
          new NetChanges(touches).walk();
          touches.forEach(touch -> published.put(touch.placed.place, touch.published.finish()));
        });
    return published.values().stream().filter(stretch -> stretch.size() > 0).toList();
  }

  private void walk() {
    while (gatherNextKey()) {
      publish();
      history.forEach(Touch::advance);
    }
  }

  /** Collects, in order, the touches that stand at the lowest key. */
  private boolean gatherNextKey() {
    history.clear();
    Entry lowest = null;
    for (Touch touch : touches) {
      Entry key = touch.key;
      if (key == null) {
        continue;
      }
      int order = lowest == null ? -1 : key.compareKey(lowest);
      if (order < 0) {
        history.clear();
        lowest = key;
      }
      if (order <= 0) {
        history.add(touch);
      }
    }
    return lowest != null;
  }

  private void publish() {
    Entry known = history.getFirst().before();
    if (same(known, history.getLast().after())) {
      return;
    }
    for (int i = 0; i < history.size(); i++) {
      Touch touch = history.get(i);
      boolean overtaken = i + 1 < history.size() && history.get(i + 1).overtakes(touch);
      if (!overtaken && !same(known, touch.after())) {
        touch.published.add(known, touch.after());
        known = touch.after();
      }
    }
  }

  private static boolean same(@Nullable Entry one, @Nullable Entry other) {
    return one == null ? other == null : other != null && one.sameRowAs(other);
  }

  /** A change, with its place among the operation's. */
  private record Placed(int place, Step step, Change change, Run oldRows) {}

  /** A cursor over the keys that one change wrote or removed. */
  private static final class Touch {
    private final Placed placed;
    private final Stretch.Writer published;
    private final Entries oldRows;
    private final Entries written;
    private @Nullable Entry old;
    private @Nullable Entry key;

    Touch(Placed placed, Stretch.Writer published) {
      this.placed = placed;
      this.published = published;
      oldRows = placed.oldRows.all();
      written =
          placed.change instanceof Change.Write write
              ? write.entries().all()
              : () -> old == null ? null : old.asDeletion();
      old = oldRows.next();
      key = written.next();
    }

    @Nullable Entry before() {
      return old != null && old.compareKey(Objects.requireNonNull(key)) == 0 ? old : null;
    }

    @Nullable Entry after() {
      return key == null || key.deleted() ? null : key;
    }

    /** Whether the two count as one change: those of one step do, and a load after an unload. */
    @SuppressWarnings("ReferenceEquality")
    boolean overtakes(Touch earlier) {
      return placed.step == earlier.placed.step
          || (placed.step.kind() == Step.Kind.LOAD
              && earlier.placed.step.kind() == Step.Kind.UNLOAD);
    }

    void advance() {
      if (before() != null) {
        old = oldRows.next();
      }
      key = written.next();
    }
  }
}
