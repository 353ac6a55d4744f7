package dev.loadline.store.internal.view;

import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layer;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.layer.Memtable;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an overlay has done to one partition. */
public final class Patch {

  /** Up to this many keys, the rows that they replace are looked up once for all readers. */
  private static final int FEW_WRITES = 2048;

  private static final int MOST_KEPT_BYTES = 16 << 20;

  /** The pairs that differ, in order, and how many rows were written as they were. */
  record FewPairs(List<Difference.Pair> pairs, long unchanged) {}

  private final boolean dropsBase;
  private final List<Layer> sealed = new ArrayList<>();
  private @Nullable Memtable open;
  private long writes;
  private boolean hasDeletions;

  // Worked out by whichever reader first needs them, and forgotten at the next write.
  private volatile @Nullable Layers written;
  private volatile @Nullable FewPairs pairs;

  Patch(boolean dropsBase) {
    this.dropsBase = dropsBase;
  }

  /** Whether the rows under the overlay are gone. */
  public boolean dropsBase() {
    return dropsBase;
  }

  /** How many entries were written. A key that was written again may count again. */
  public long writes() {
    return writes;
  }

  public boolean hasDeletions() {
    return hasDeletions;
  }

  /** The entries that were written. */
  public Layers layers() {
    Layers known = written;
    if (known == null) {
      List<Layer> layers = new ArrayList<>(sealed.size() + 1);
      layers.addAll(sealed);
      if (open != null) {
        layers.add(open.freeze());
      }
      known = new Layers(layers);
      written = known;
    }
    return known;
  }

  /** Empty unless the patch is small and drops nothing. */
  Optional<FewPairs> fewPairs(Supplier<Layers> base) {
    if (dropsBase || writes > FEW_WRITES) {
      return Optional.empty();
    }
    FewPairs known = pairs;
    if (known == null) {
      known = listed(Difference.ofWrites(base.get(), layers().entries(KeyRange.ALL)));
      pairs = known;
    }
    return Optional.ofNullable(known);
  }

  /** Null if the rows are too large to keep. */
  private @Nullable FewPairs listed(Difference all) {
    List<Difference.Pair> list = new ArrayList<>((int) writes);
    long bytes = 0;
    for (Difference.Pair pair = all.next(); pair != null; pair = all.next()) {
      list.add(pair);
      bytes += pair.either().size() + (pair.before() == null ? 0 : pair.before().size());
      if (bytes > MOST_KEPT_BYTES) {
        return null;
      }
    }
    return new FewPairs(list, all.unchanged());
  }

  /** How the rows that are written now differ from the base's, in any range of keys. */
  Function<KeyRange, Difference> differenceFrom(Layers base, TableLayout table) {
    Layers now = layers();
    if (!dropsBase && (writes <= FEW_WRITES || base.oldestFirst().isEmpty())) {
      return range -> Difference.ofWrites(base, now.entries(range));
    }
    BlockSchema schema = BlockSchema.of(table);
    return range ->
        Difference.between(
            dropsBase
                ? base.batches(schema, range)
                : base.rowsWithKeysOf(now.withDeletions(schema, range).batches(), schema),
            now.batches(schema, range),
            schema.keySize());
  }

  void put(Entry entry) {
    forget();
    if (open == null) {
      open = new Memtable();
    }
    writes += open.put(entry) ? 1 : 0;
    hasDeletions |= entry.deleted();
  }

  void add(SortedRun run) {
    seal();
    sealed.add(run);
    writes += run.entries();
    hasDeletions |= run.deletions() > 0;
  }

  /** Packs the entries that are held as objects. */
  void pack(TableLayout table, Scratch scratch) {
    seal();
    sealed.replaceAll(
        layer ->
            layer instanceof SortedRun
                ? layer
                : SortedRun.of(layer.from(Layers.START), table, scratch));
  }

  private void seal() {
    forget();
    if (open != null) {
      sealed.add(open.freeze());
      open = null;
    }
  }

  private void forget() {
    if (written != null) {
      written = null;
      pairs = null;
    }
  }
}
