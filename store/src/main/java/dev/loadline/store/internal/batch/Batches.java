package dev.loadline.store.internal.batch;

import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cursor over batches, none of which is empty. */
@FunctionalInterface
public interface Batches {

  /** The next batch, or null from the end on. */
  @Nullable Batch next();

  static Batches of(List<Batch> batches) {
    Iterator<Batch> each = batches.iterator();
    return () -> each.hasNext() ? each.next() : null;
  }

  /** One cursor after the other. */
  static Batches concat(List<Batches> cursors) {
    return cursors.size() == 1
        ? cursors.getFirst()
        : concat(cursors.stream().<Supplier<Batches>>map(cursor -> () -> cursor).iterator());
  }

  /** One cursor after the other, each opened when its turn comes. */
  static Batches concat(Iterator<Supplier<Batches>> cursors) {
    return new Batches() {
      private Batches current = () -> null;

      @Override
      public @Nullable Batch next() {
        Batch batch = current.next();
        while (batch == null && cursors.hasNext()) {
          current = cursors.next().get();
          batch = current.next();
        }
        return batch;
      }
    };
  }

  /** What the function makes of each batch, leaving out those without rows. */
  default Batches map(UnaryOperator<Batch> function) {
    return () -> {
      for (Batch batch = next(); batch != null; batch = next()) {
        Batch mapped = function.apply(batch);
        if (mapped.size() > 0) {
          return mapped;
        }
      }
      return null;
    };
  }

  /** The batches that the function gives for each batch, in turn. */
  default Batches flatMap(Function<Batch, Batches> function) {
    return concat(
        Stream.generate(this::next)
            .takeWhile(Objects::nonNull)
            .<Supplier<Batches>>map(batch -> () -> function.apply(batch))
            .iterator());
  }

  default void forEach(Consumer<Batch> action) {
    for (Batch batch = next(); batch != null; batch = next()) {
      action.accept(batch);
    }
  }

  default long countRows() {
    long rows = 0;
    for (Batch batch = next(); batch != null; batch = next()) {
      rows += batch.size();
    }
    return rows;
  }
}
