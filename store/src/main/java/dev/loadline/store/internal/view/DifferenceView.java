package dev.loadline.store.internal.view;

import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.KeyRange;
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
                .fewPairs(() -> base)
                .map(few -> listed(few.pairs()))
                .orElseGet(
                    () ->
                        new Side(
                            base,
                            overlay.layers(partition),
                            patch.differenceFrom(base, overlay.layoutOf(partition)),
                            side))));
  }

  private Layer listed(List<Difference.Pair> pairs) {
    List<Entry> rows = new ArrayList<>(pairs.size());
    for (Difference.Pair pair : pairs) {
      Entry row = side.apply(pair);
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

  /** Any number of rows, which are compared as they are read. */
  private record Side(
      Layers before,
      Layers after,
      Function<KeyRange, Difference> difference,
      Function<Difference.Pair, @Nullable Entry> side)
      implements Layer {

    @Override
    public Entries from(byte[] key) {
      return within(new KeyRange(key, null));
    }

    /**
     * A key with no row on this side comes as a deletion, so that a reader's guard has its turn.
     */
    @Override
    public Entries within(KeyRange range) {
      return difference
          .apply(range)
          .entries(
              pair -> Objects.requireNonNullElseGet(side.apply(pair), pair.either()::asDeletion));
    }

    @Override
    public @Nullable Entry find(byte[] key) {
      Difference.Pair pair = new Difference.Pair(before.findRow(key), after.findRow(key));
      return pair.differs() ? side.apply(pair) : null;
    }
  }
}
