package dev.loadline.bench.report;

import java.util.List;

/** One or more measurements of one thing, from the lowest up. */
public record Samples(List<Double> values) {

  public Samples {
    values = values.stream().sorted().toList();
  }

  public double median() {
    return (values.get((values.size() - 1) / 2) + values.get(values.size() / 2)) / 2;
  }

  /** The lowest value that is at least as high as this many in a hundred. */
  public double percentile(int percent) {
    return values.get(Math.ceilDiv(values.size() * percent, 100) - 1);
  }

  double lowest() {
    return values.getFirst();
  }

  double highest() {
    return values.getLast();
  }
}
