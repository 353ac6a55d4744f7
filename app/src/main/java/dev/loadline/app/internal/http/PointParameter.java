package dev.loadline.app.internal.http;

import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.history.replay.JournalPoint;
import dev.loadline.processor.internal.projection.StartPointSearch;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.store.internal.value.Names;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Reads a point in the journal from a request. */
final class PointParameter {
  private PointParameter() {}

  /** Throws an {@link IllegalArgumentException} for an unknown id, or a time in the future. */
  static StartPointSearch.Wanted read(String text, Node node) {
    JournalPoint point = JournalPoint.parse(text).orElse(null);
    if (point instanceof JournalPoint.Time(Instant at) && at.isAfter(Instant.now())) {
      throw new IllegalArgumentException(
          "The point %s lies in the future. Check the time and its offset."
              .formatted(Names.quote(text)));
    }
    if (point != null && JournalPoint.couldBeAnId(text) && outcomeOf(text, node).isPresent()) {
      throw new IllegalArgumentException(JournalPoint.ambiguity(text));
    }
    return point == null
        ? new StartPointSearch.Wanted(before(text, node), text)
        : new StartPointSearch.Wanted(point, null);
  }

  /** The same for a parameter that may be absent. */
  static Optional<StartPointSearch.Wanted> read(Exchange exchange, String parameter, Node node) {
    return exchange.parameter(parameter).map(text -> read(text, node));
  }

  private static Optional<Outcome> outcomeOf(String id, Node node) {
    try (Reading reading = node.reads().read(new Freshness.Current(), Protocol.READ_PATIENCE)) {
      return reading.outcome(id);
    }
  }

  private static JournalPoint before(String id, Node node) {
    return outcomeOf(id, node)
        .map(outcome -> new JournalPoint.Before(List.of(StreamPosition.parse(outcome.position()))))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "The point %s is not start, a token such as 0:42, a time such as 2026-01-05T17:30:00Z, or the id of a known command."
                        .formatted(Names.quote(id))));
  }
}
