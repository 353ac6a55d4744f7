package dev.loadline.bench.soak;

import java.util.Collections;
import java.util.List;

/**
 * A figure at even intervals. It has levelled off unless the median of its last third lies above
 * its earlier peak by more than 5% and 4 units. So a saw-tooth or a spike passes, and a steady
 * rise, which from nothing ends a quarter above that peak, does not.
 */
record TimeSeries(List<Double> samples) {

  private static final double SHARE = 0.05;
  private static final double UNITS = 4;

  boolean endsAbove(double limit) {
    return median(2) > limit;
  }

  /** The limit for a figure that has to level off. */
  double level() {
    return Math.max(Collections.max(third(0)), Collections.max(third(1))) * (1 + SHARE) + UNITS;
  }

  /** Of the third with this index. */
  double median(int third) {
    List<Double> sorted = third(third).stream().sorted().toList();
    return sorted.get(sorted.size() / 2);
  }

  private List<Double> third(int index) {
    return samples.subList(samples.size() * index / 3, samples.size() * (index + 1) / 3);
  }
}
