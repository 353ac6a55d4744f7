package dev.loadline.processor.internal.projection;

import dev.loadline.processor.internal.journal.Step;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layer;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedBatches;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.Difference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Works out what an operation's steps publish, by comparing each partition's touched rows before
 * and after them. Of a key's history it leaves out what changed nothing, an unload that a load made
 * good, and all of it if the key ends as it began.
 */
final class NetChanges {
  private final List<Touch> touches;
  private final List<Touch> history = new ArrayList<>();

  private NetChanges(List<Touch> touches) {
    this.touches = touches;
  }

  /** The changes in the order of the steps. Their rows go to the scratch. */
  static List<ChangeRun> of(List<Step> steps, Catalog catalog, Scratch scratch) {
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
    Map<Integer, ChangeRun> published = new TreeMap<>();
    partitions.forEach(
        (partition, changes) -> {
          var table = catalog.layout(partition.table());
          ChangeRun whole = changes.size() == 1 ? changes.getFirst().asItIs(table) : null;
          if (whole != null) {
            published.put(changes.getFirst().place, whole);
            return;
          }
          List<Touch> touches =
              changes.stream()
                  .map(
                      change ->
                          new Touch(change, new ChangeRun.Writer(table, change.step, scratch)))
                  .toList();
          new NetChanges(touches).walk(BlockSchema.of(table));
          touches.forEach(touch -> published.put(touch.placed.place, touch.published.finish()));
        });
    return published.values().stream().filter(stretch -> stretch.size() > 0).toList();
  }

  private void walk(BlockSchema schema) {
    Difference rows =
        Difference.between(
            before().batches(schema, KeyRange.ALL),
            after().batches(schema, KeyRange.ALL),
            schema.keySize());
    for (Difference.Pair pair = rows.next(); pair != null; pair = rows.next()) {
      history.clear();
      for (Touch touch : touches) {
        if (touch.moveTo(pair.either())) {
          history.add(touch);
        }
      }
      publish(pair.before());
    }
  }

  /** For each key, the row that the first change to touch it met. A drop touches all. */
  private Layers before() {
    List<Layer> firstOnTop = new ArrayList<>();
    for (Touch touch : touches.reversed()) {
      if (touch.placed.change instanceof Change.Write write) {
        if (!firstOnTop.isEmpty()) {
          firstOnTop.add(new Deletions(write.entries()));
        }
      } else {
        firstOnTop.clear();
      }
      firstOnTop.add(touch.placed.oldRows);
    }
    return new Layers(firstOnTop);
  }

  private Layers after() {
    List<Layer> written = new ArrayList<>();
    for (Touch touch : touches) {
      if (touch.placed.change instanceof Change.Write write) {
        written.add(write.entries());
      } else {
        written.clear();
      }
    }
    return new Layers(written);
  }

  private void publish(@Nullable Entry before) {
    Entry known = before;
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
  private record Placed(int place, Step step, Change change, SortedRun oldRows) {
    /** Null unless it only adds rows or drops them all, which needs no comparison. */
    @Nullable ChangeRun asItIs(TableLayout table) {
      if (!(change instanceof Change.Write write)) {
        return oldRows.deletions() == 0 ? ChangeRun.deleting(table, step, oldRows) : null;
      }
      return oldRows.entries() == 0 && write.entries().deletions() == 0
          ? ChangeRun.creating(table, step, write.entries())
          : null;
    }
  }

  /** A deletion for each key of a run. */
  private record Deletions(SortedRun run) implements Layer {

    @Override
    public Entries from(byte[] key) {
      return run.from(key).map(Entry::asDeletion);
    }

    @Override
    public SortedBatches batches(BlockSchema schema, KeyRange range) {
      SortedBatches written = run.batches(schema, range);
      return () -> {
        SortedBatches.Keyed next = written.next();
        if (next == null) {
          return null;
        }
        Batch rows = next.rows();
        boolean[] all = new boolean[rows.size()];
        Arrays.fill(all, true);
        return new SortedBatches.Keyed(
            new Batch(rows.size(), rows.width(), rows::column, all), next.lastKey());
      };
    }
  }

  /** A cursor over the keys that one change wrote or removed. */
  private static final class Touch {

    /** A key that is further ahead is sought. */
    private static final int MOST_STEPS = 32;

    private final Placed placed;
    private final ChangeRun.Writer published;
    private final SortedRun keys;
    private Entries cursor;
    private @Nullable Entry entry;

    Touch(Placed placed, ChangeRun.Writer published) {
      this.placed = placed;
      this.published = published;
      keys = placed.change instanceof Change.Write write ? write.entries() : placed.oldRows;
      cursor = keys.all();
      entry = cursor.next();
    }

    /** Says whether it has this key, which is later than the last one asked for. */
    boolean moveTo(Entry key) {
      for (int steps = 0; entry != null && entry.compareKey(key) < 0; steps++) {
        cursor = steps == MOST_STEPS ? keys.from(key.key()) : cursor;
        entry = cursor.next();
      }
      return entry != null && entry.compareKey(key) == 0;
    }

    @Nullable Entry after() {
      return placed.change instanceof Change.Drop || entry == null || entry.deleted()
          ? null
          : entry;
    }

    /** Whether the two count as one change: those of one step do, and a load after an unload. */
    @SuppressWarnings("ReferenceEquality")
    boolean overtakes(Touch earlier) {
      return placed.step == earlier.placed.step
          || (placed.step.kind() == Step.Kind.LOAD
              && earlier.placed.step.kind() == Step.Kind.UNLOAD);
    }
  }
}
