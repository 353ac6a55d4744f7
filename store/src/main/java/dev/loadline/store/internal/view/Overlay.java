package dev.loadline.store.internal.view;

import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Changes laid over a view, which must not change beneath it. One thread writes; while nobody
 * writes, any thread may read.
 */
public final class Overlay implements View {

  private static final long MOST_UNPACKED_BYTES = 16 << 20;
  private static final int OBJECT_BYTES_PER_ENTRY = 80;
  private static final int SMALL_WRITE = 2048;

  private final View base;
  private final Catalog catalog;
  private final Scratch scratch;
  private final NavigableMap<Partition, Patch> patches = new TreeMap<>();
  private long unpackedBytes;

  public Overlay(View base, Catalog catalog, Scratch scratch) {
    this.base = base;
    this.catalog = catalog;
    this.scratch = scratch;
  }

  /**
   * These changes over another view. Neither overlay may be written from then on, and only a view
   * with the base's rows gives the right {@link #difference}.
   */
  public Overlay over(View other) {
    Overlay moved = new Overlay(other, catalog, scratch);
    moved.patches.putAll(patches);
    return moved;
  }

  public Catalog catalog() {
    return catalog;
  }

  public View base() {
    return base;
  }

  public SortedMap<Partition, Patch> patches() {
    return Collections.unmodifiableSortedMap(patches);
  }

  public SortedMap<Partition, Patch> patches(int table) {
    return patches().subMap(Partition.firstOf(table), Partition.firstOf(table + 1));
  }

  public void apply(Change change) {
    switch (change) {
      case Change.Drop(Partition partition) -> patches.put(partition, new Patch(true));
      // Nobody reads such a table again, and the catalog has forgotten its columns.
      case Change.Write write when catalog.isRetired(write.partition().table()) -> {}
      case Change.Write(Partition partition, SortedRun run) -> {
        // Small writes share a memtable, so that a thousand commands do not make a thousand layers.
        Patch patch = patch(partition);
        if (run.entries() <= SMALL_WRITE && patch.writes() > 0) {
          run.all().forEach(entry -> put(patch, entry));
        } else {
          patch.add(run);
        }
      }
    }
  }

  public void put(Partition partition, Entry entry) {
    put(patch(partition), entry);
  }

  private void put(Patch patch, Entry entry) {
    patch.put(entry);
    unpackedBytes += entry.size() + OBJECT_BYTES_PER_ENTRY;
    if (unpackedBytes > MOST_UNPACKED_BYTES) {
      patches.forEach((partition, each) -> each.pack(catalog.layout(partition.table()), scratch));
      unpackedBytes = 0;
    }
  }

  @Override
  public List<Partition> partitions(int table) {
    SortedSet<Partition> all = new TreeSet<>(base.partitions(table));
    all.addAll(patches(table).keySet());
    return List.copyOf(all);
  }

  @Override
  public Layers layers(Partition partition) {
    Patch patch = patches.get(partition);
    if (patch == null) {
      return base.layers(partition);
    }
    return patch.dropsBase() ? patch.layers() : base.layers(partition).under(patch.layers());
  }

  /** The base is asked only for a key that was not written here. */
  @Override
  public @Nullable Entry findRow(Partition partition, byte[] key) {
    Patch patch = patches.get(partition);
    Entry written = patch == null ? null : patch.layers().find(key);
    if (written != null) {
      return written.deleted() ? null : written;
    }
    return patch != null && patch.dropsBase() ? null : base.findRow(partition, key);
  }

  /** How the partition's rows differ from the base's. */
  public Difference difference(Partition partition) {
    Patch patch = Objects.requireNonNullElseGet(patches.get(partition), () -> new Patch(false));
    return patch
        .fewPairs(() -> base.layers(partition))
        .map(few -> Difference.listed(few.pairs(), few.unchanged()))
        .orElseGet(
            () ->
                patch
                    .differenceFrom(base.layers(partition), layoutOf(partition))
                    .apply(KeyRange.ALL));
  }

  TableLayout layoutOf(Partition partition) {
    return catalog.layout(partition.table());
  }

  private Patch patch(Partition partition) {
    return patches.computeIfAbsent(partition, key -> new Patch(false));
  }
}
