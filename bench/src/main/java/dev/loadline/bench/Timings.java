package dev.loadline.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One contender's times for one job. */
final class Timings {

  private final List<Double> millis = new ArrayList<>();

  void addNanos(long nanos) {
    millis.add(nanos / 1e6);
    Collections.sort(millis);
  }

  double median() {
    return (millis.get((millis.size() - 1) / 2) + millis.get(millis.size() / 2)) / 2;
  }

  double fastest() {
    return millis.getFirst();
  }

  double slowest() {
    return millis.getLast();
  }
}
