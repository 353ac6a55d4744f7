package dev.loadline.processor.internal.command.routing;

import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The segments that answer a command.
 *
 * @param coordinator present if it is a joint command, which commits in all segments or in none
 */
public record CommandRoute(Set<Integer> segments, OptionalInt coordinator) {

  static CommandRoute to(Set<Integer> segments) {
    return new CommandRoute(segments, OptionalInt.empty());
  }

  static CommandRoute toAll(int count) {
    return to(IntStream.range(0, count).boxed().collect(Collectors.toUnmodifiableSet()));
  }

  CommandRoute coordinatedBy(int segment) {
    return new CommandRoute(segments, OptionalInt.of(segment));
  }
}
