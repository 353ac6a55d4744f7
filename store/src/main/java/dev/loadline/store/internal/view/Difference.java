package dev.loadline.store.internal.view;

import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.Layers;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Walks, once and in key order, the keys whose rows differ between two states. */
public interface Difference {

  /** One key's rows. Either is null where there is no row. */
  record Pair(@Nullable Entry before, @Nullable Entry after) {

    public boolean differs() {
      return before == null ? after != null : after == null || !after.sameRowAs(before);
    }

    /** One of the two, for its key. */
    public Entry either() {
      return after != null ? after : Objects.requireNonNull(before);
    }
  }

  /** The next rows that differ, or null at the end. */
  @Nullable Pair next();

  /** How many rows it has passed that are the same in both states. */
  long unchanged();

  /** Compares rows in key order. Where the two sides are the same, it makes no object for a row. */
  static Difference between(Batches before, Batches after, int keySize) {
    return new MergedDifference(before, after, keySize);
  }

  /** What a few writes make of a base, in which each is looked up. */
  static Difference ofWrites(Layers base, Entries written) {
    return new Difference() {
      private long unchanged;

      @Override
      public @Nullable Pair next() {
        for (Entry entry = written.next(); entry != null; entry = written.next()) {
          Pair pair = new Pair(base.findRow(entry.key()), entry.deleted() ? null : entry);
          if (pair.differs()) {
            return pair;
          }
          unchanged += entry.deleted() ? 0 : 1;
        }
        return null;
      }

      @Override
      public long unchanged() {
        return unchanged;
      }
    };
  }

  /** Pairs that are known already. All the unchanged rows count as passed. */
  static Difference listed(List<Pair> pairs, long unchanged) {
    Iterator<Pair> rest = pairs.iterator();
    return new Difference() {
      @Override
      public @Nullable Pair next() {
        return rest.hasNext() ? rest.next() : null;
      }

      @Override
      public long unchanged() {
        return unchanged;
      }
    };
  }

  /** What {@code pick} takes from each pair; it may take nothing. */
  default Entries entries(Function<Pair, @Nullable Entry> pick) {
    return () -> {
      for (Pair pair = next(); pair != null; pair = next()) {
        Entry picked = pick.apply(pair);
        if (picked != null) {
          return picked;
        }
      }
      return null;
    };
  }
}
