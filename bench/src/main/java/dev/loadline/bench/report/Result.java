package dev.loadline.bench.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** The times that several contenders took for one thing, and the targets that follow from them. */
public final class Result {

  private final String title;
  private final String unit;
  private final Map<String, List<Double>> times = new LinkedHashMap<>();
  private final List<Target> targets = new ArrayList<>();

  public Result(String title, String unit) {
    this.title = title;
    this.unit = unit;
  }

  public void add(String contender, double time) {
    times.computeIfAbsent(contender, name -> new ArrayList<>()).add(time);
  }

  /** The other's median over the subject's, so that more is better. */
  public Target speed(String subject, String other) {
    return target("times the speed of: " + other, ratio(other, subject));
  }

  /** The same, where the other is compared with several subjects. */
  public Target speed(String subject, String other, String how) {
    return target("times the speed of: " + other + ", " + how, ratio(other, subject));
  }

  /** The subject's median over the other's, so that less is better. */
  public Target cost(String subject, String other) {
    return target("times the time of: " + other, ratio(subject, other));
  }

  /** The same, of something other than time. */
  public Target size(String subject, String other) {
    return target("times the size of: " + other, ratio(subject, other));
  }

  /** Any other figure; empty if it could not be measured. */
  public Target target(String what, OptionalDouble figure) {
    Target target = new Target(what, figure);
    targets.add(target);
    return target;
  }

  /** A row for each contender, and then the targets. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add(title);
    lines.add(
        "  %-36s %11s %11s %11s %7s %7s"
            .formatted(unit, "median", "fastest", "slowest", "spread", "samples"));
    times.forEach((contender, values) -> lines.add(row(contender, new Samples(values))));
    targets.forEach(target -> lines.add(target.line()));
    return lines;
  }

  /** The title and the targets; nothing if there are none. */
  public List<String> summary() {
    List<String> lines = new ArrayList<>(targets.stream().map(Target::line).toList());
    if (!lines.isEmpty()) {
      lines.addFirst(title);
    }
    return lines;
  }

  private static String row(String contender, Samples samples) {
    return String.format(
        Locale.ROOT,
        "  %-36s %,11.2f %,11.2f %,11.2f %6.0f%% %7d",
        contender,
        samples.median(),
        samples.lowest(),
        samples.highest(),
        100 * (samples.highest() - samples.lowest()) / samples.median(),
        samples.values().size());
  }

  private OptionalDouble ratio(String over, String under) {
    return median(over)
        .flatMap(top -> median(under).map(bottom -> OptionalDouble.of(top / bottom)))
        .orElse(OptionalDouble.empty());
  }

  public Optional<Double> median(String contender) {
    return Optional.ofNullable(times.get(contender)).map(values -> new Samples(values).median());
  }
}
