package dev.loadline.store.internal.view;

import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.Layer;
import dev.loadline.store.internal.layer.Layers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One side of an overlay's net changes, as tables that can be queried. */
public record DifferenceView(Overlay overlay, Function<Difference.Pair, @Nullable Entry> side)
    implements View {

  @Override
  public List<Partition> partitions(int table) {
    return List.copyOf(overlay.patches(table).keySet());
  }

  @Override
  public Layers layers(Partition partition) {
    Patch patch = overlay.patches().get(partition);
    if (patch == null) {
      return Layers.NONE;
    }
    Layers base = overlay.base().layers(partition);
    return new Layers(
        List.of(
            patch
                .fewPairs(base)
                .map(this::listed)
                .orElseGet(() -> new Side(base, patch.dropsBase(), patch.layers(), side))));
  }

  private Layer listed(List<Difference.Pair> pairs) {
    List<Entry> rows = new ArrayList<>(pairs.size());
    for (Difference.Pair pair : pairs) {
      Entry row = pair.differs() ? side.apply(pair) : null;
      if (row != null) {
        rows.add(row);
      }
    }
    return new Listed(rows);
  }

  /** A few rows, in key order. */
  private record Listed(List<Entry> rows) implements Layer {
    @Override
    public Entries from(byte[] key) {
      int found = Collections.binarySearch(rows, Entry.deletionOf(key), Entry::compareKey);
      Iterator<Entry> rest = rows.listIterator(found >= 0 ? found : -found - 1);
      return () -> rest.hasNext() ? rest.next() : null;
    }

    @Override
    public OptionalLong knownRows() {
      return OptionalLong.of(rows.size());
    }
  }

  /** A key with no row on this side comes as a deletion, so that a walk can tell how far it is. */
  private record Side(
      Layers base, boolean dropsBase, Layers patch, Function<Difference.Pair, @Nullable Entry> side)
      implements Layer {
    @Override
    public Entries from(byte[] key) {
      Difference difference = new Difference(base, dropsBase, patch, key);
      return () -> {
        for (var pair = difference.next(); pair != null; pair = difference.next()) {
          Entry known = pair.after() != null ? pair.after() : pair.before();
          if (known != null) {
            return Objects.requireNonNullElseGet(pick(pair), known::asDeletion);
          }
        }
        return null;
      };
    }

    @Override
    public @Nullable Entry find(byte[] key) {
      Layers after = dropsBase ? patch : base.under(patch);
      return pick(new Difference.Pair(base.findRow(key), after.findRow(key)));
    }

    private @Nullable Entry pick(Difference.Pair pair) {
      return pair.differs() ? side.apply(pair) : null;
    }
  }
}
