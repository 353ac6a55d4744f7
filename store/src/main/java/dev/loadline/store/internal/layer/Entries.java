package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.block.RowCodec;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.codec.Entry;
import java.util.Iterator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A cursor over entries. */
@FunctionalInterface
public interface Entries {

  /** The next entry, or null from the end on. */
  @Nullable Entry next();

  /** The batches' rows, each with bytes of its own. */
  static Entries of(Batches batches, int keySize) {
    return new Entries() {
      private @Nullable Batch batch;
      private int row;
      private int lastSize;

      @Override
      public @Nullable Entry next() {
        if (batch == null || row == batch.size()) {
          batch = batches.next();
          row = 0;
        }
        if (batch == null) {
          return null;
        }
        Entry entry = RowCodec.toEntry(batch, row++, keySize, new ByteSink(lastSize + 32));
        lastSize = entry.size();
        return entry;
      }
    };
  }

  /** One cursor after the other, each opened when its turn comes. */
  static Entries concat(Iterator<Supplier<Entries>> cursors) {
    return new Entries() {
      private Entries current = () -> null;

      @Override
      public @Nullable Entry next() {
        Entry entry = current.next();
        while (entry == null && cursors.hasNext()) {
          current = cursors.next().get();
          entry = current.next();
        }
        return entry;
      }
    };
  }

  default Entries filter(Predicate<Entry> wanted) {
    return () -> {
      Entry entry = next();
      while (entry != null && !wanted.test(entry)) {
        entry = next();
      }
      return entry;
    };
  }

  /** Ends before this key, or goes on to the end if it is null. */
  default Entries before(byte @Nullable [] key) {
    return key == null
        ? this
        : () -> {
          Entry entry = next();
          return entry == null || entry.compareKey(key) >= 0 ? null : entry;
        };
  }

  /** What the function makes of each entry, leaving out its nulls. */
  default Entries map(Function<Entry, @Nullable Entry> function) {
    return () -> {
      for (Entry entry = next(); entry != null; entry = next()) {
        Entry mapped = function.apply(entry);
        if (mapped != null) {
          return mapped;
        }
      }
      return null;
    };
  }

  default void forEach(Consumer<Entry> action) {
    for (Entry entry = next(); entry != null; entry = next()) {
      action.accept(entry);
    }
  }
}
