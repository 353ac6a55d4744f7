package dev.loadline.store.internal.view;

import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.Layers;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Walks, once and in key order, the keys that a patch wrote or dropped, with each one's row before
 * and after. The work follows the patch: a base that it did not drop is only looked up.
 */
public final class Difference {

  /** One key's rows. Either is null where there is no row, and both may be. */
  public record Pair(@Nullable Entry before, @Nullable Entry after) {

    public boolean differs() {
      return before == null ? after != null : after == null || !after.sameRowAs(before);
    }
  }

  private final Layers lookedUp;
  private final Entries dropped;
  private final Entries written;
  private @Nullable Entry nextDropped;
  private @Nullable Entry nextWritten;

  Difference(Layers base, boolean dropsBase, Layers patch, byte[] from) {
    lookedUp = dropsBase ? Layers.NONE : base;
    dropped = (dropsBase ? base : Layers.NONE).rows(from);
    written = patch.entries(from);
    nextDropped = dropped.next();
    nextWritten = written.next();
  }

  /** The next key's rows, or null at the end. */
  public @Nullable Pair next() {
    Entry old = nextDropped;
    Entry entry = nextWritten;
    if (old != null && (entry == null || old.compareKey(entry) < 0)) {
      nextDropped = dropped.next();
      return new Pair(old, null);
    }
    if (entry == null) {
      return null;
    }
    nextWritten = written.next();
    Entry after = entry.deleted() ? null : entry;
    if (old != null && old.compareKey(entry) == 0) {
      nextDropped = dropped.next();
      return new Pair(old, after);
    }
    return new Pair(lookedUp.oldestFirst().isEmpty() ? null : lookedUp.findRow(entry.key()), after);
  }

  /** What {@code pick} takes from each pair that differs; it may take nothing. */
  public Entries entries(Function<Pair, @Nullable Entry> pick) {
    return () -> {
      for (Pair pair = next(); pair != null; pair = next()) {
        Entry picked = pair.differs() ? pick.apply(pair) : null;
        if (picked != null) {
          return picked;
        }
      }
      return null;
    };
  }
}
