package dev.loadline.processor.internal.routing;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The segments that answer a command. */
public record Route(Set<Integer> segments) {

  static Route to(int segment) {
    return new Route(Set.of(segment));
  }

  static Route toAll(int count) {
    return new Route(IntStream.range(0, count).boxed().collect(Collectors.toUnmodifiableSet()));
  }
}
