package dev.loadline.bench.report;

import java.util.Locale;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** A figure, with what it must reach and what it aims for. */
public final class Target {

  private final String what;
  private final OptionalDouble figure;
  private @Nullable Bound must;
  private @Nullable Bound aim;

  Target(String what, OptionalDouble figure) {
    this.what = what;
    this.figure = figure;
  }

  public Target must(Bound bound) {
    must = bound;
    return this;
  }

  public Target aim(Bound bound) {
    aim = bound;
    return this;
  }

  String line() {
    String shown =
        figure.isPresent() ? String.format(Locale.ROOT, "%.2f", figure.getAsDouble()) : "-";
    return "%7s %s%s%s".formatted(shown, what, verdict("must", must), verdict("aim", aim));
  }

  private String verdict(String kind, @Nullable Bound bound) {
    if (bound == null) {
      return "";
    }
    String verdict = "not measured";
    if (figure.isPresent()) {
      verdict = bound.holds().test(figure.getAsDouble()) ? "holds" : "MISSED";
    }
    return " | %s (%s): %s".formatted(kind, bound.text(), verdict);
  }
}
