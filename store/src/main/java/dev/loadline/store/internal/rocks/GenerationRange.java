package dev.loadline.store.internal.rocks;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;

/** Generations with consecutive numbers, which one range of keys covers. */
record GenerationRange(long first, long last) {

  /** The fewest ranges that cover these generations and no other. */
  static List<GenerationRange> covering(Collection<Long> numbers) {
    List<GenerationRange> ranges = new ArrayList<>();
    for (long number : new TreeSet<>(numbers)) {
      boolean continues = !ranges.isEmpty() && ranges.getLast().last + 1 == number;
      ranges.add(new GenerationRange(continues ? ranges.removeLast().first : number, number));
    }
    return ranges;
  }

  byte[] from() {
    return Keys.generation(first);
  }

  /** The first key past the range. */
  byte[] to() {
    return Keys.generation(last + 1);
  }
}
