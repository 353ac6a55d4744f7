package dev.loadline.it.oracle;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * Random choices in a tree, so that what is made of them can be shrunk a part at a time. A part's
 * choices depend only on its key, and the first of any alternatives is the simplest.
 */
final class Choices {

  /** The key of a part that always takes the first alternative. */
  private static final long SIMPLEST = 0;

  private static final int MOST_TRIES = Integer.getInteger("oracle.shrinks", 300);

  private final long place;
  private final long key;
  private final Map<Long, Long> replaced;
  private final List<Choices> parts = new ArrayList<>();

  private Choices(long place, Map<Long, Long> replaced) {
    this.place = place;
    this.key = replaced.getOrDefault(place, place);
    this.replaced = replaced;
  }

  static Choices of(long seed) {
    return new Choices(mix(seed, 0), Map.of());
  }

  /** The choices for the next part of what is being made. */
  Choices part() {
    Choices part = new Choices(key == SIMPLEST ? SIMPLEST : mix(key, parts.size()), replaced);
    parts.add(part);
    return part;
  }

  int below(int bound) {
    return Math.floorMod(part().key, bound);
  }

  boolean percent(int chance) {
    return below(100) >= 100 - chance;
  }

  <T> T among(List<T> options) {
    return options.get(below(options.size()));
  }

  String among(String... options) {
    return among(List.of(options));
  }

  /** As {@link #among}, but the choice stays as it is when other options go. */
  <T> T named(List<T> options, Function<T, String> name) {
    long drawn = part().key;
    return drawn == SIMPLEST
        ? options.getFirst()
        : options.stream()
            .min(Comparator.comparingLong(option -> mix(drawn, name.apply(option).hashCode())))
            .orElseThrow();
  }

  /** The smallest thing that still fails, of those that simpler choices than the seed's make. */
  static <T> T shrink(
      long seed, Function<Choices, T> maker, ToIntFunction<T> size, Predicate<T> fails) {
    Choices best = of(seed);
    T smallest = maker.apply(best);
    int tries = 0;
    for (int before = Integer.MAX_VALUE; size.applyAsInt(smallest) < before; ) {
      before = size.applyAsInt(smallest);
      List<Map.Entry<Long, Long>> steps = best.simplifications();
      for (int i = 0; i < steps.size() && tries < MOST_TRIES; i++) {
        Map<Long, Long> replaced = new HashMap<>(best.replaced);
        replaced.put(steps.get(i).getKey(), steps.get(i).getValue());
        Choices simpler = new Choices(best.place, replaced);
        T made = maker.apply(simpler);
        if (size.applyAsInt(made) < size.applyAsInt(smallest)) {
          tries++;
          if (fails.test(made)) {
            best = simpler;
            smallest = made;
            steps = best.simplifications();
          }
        }
      }
    }
    return smallest;
  }

  /** Each part made simplest, or replaced by one of its own parts. Large parts come first. */
  private List<Map.Entry<Long, Long>> simplifications() {
    List<Map.Entry<Long, Long>> steps = new ArrayList<>();
    List<Choices> queue = new ArrayList<>(List.of(this));
    for (int i = 0; i < queue.size(); i++) {
      Choices each = queue.get(i);
      if (each.key != SIMPLEST) {
        steps.add(Map.entry(each.place, SIMPLEST));
        each.parts.stream()
            .filter(part -> !part.parts.isEmpty())
            .forEach(part -> steps.add(Map.entry(each.place, part.key)));
        queue.addAll(each.parts);
      }
    }
    return steps;
  }

  private static long mix(long key, int index) {
    return new SplittableRandom(new SplittableRandom(key).nextLong() + index).nextLong();
  }
}
