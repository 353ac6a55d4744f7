package dev.loadline.app.internal.http;

import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.node.runtime.Deadline;
import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.app.internal.protocol.WaitSyntax;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.past.Past;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.internal.read.SegmentUnavailableException;
import dev.loadline.store.internal.StoreException;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** A request that reads the dataset: how new it wants its rows, and how long it waits for them. */
final class ReadRequest {

  /** Answers a request from one reading. It may be run again. */
  interface Body {
    void answer(Reading reading) throws IOException;
  }

  private ReadRequest() {}

  /** A route's own parameters, and those of every read. */
  static String[] parameters(String... own) {
    return Stream.concat(Stream.of(own), Stream.of("after", "stale", "wait"))
        .toArray(String[]::new);
  }

  private static Duration patience(Exchange exchange) {
    return exchange.parameter("wait").map(WaitSyntax::parse).orElse(Protocol.READ_PATIENCE);
  }

  /** If a segment moves away during the read, starts afresh, unless rows have left already. */
  static void serve(Exchange exchange, Node node, Body body) throws IOException {
    Freshness freshness = freshness(exchange);
    Duration patience = patience(exchange);
    Deadline deadline = Deadline.after(patience);
    var asOf = PointParameter.read(exchange, "asOf", node);
    while (true) {
      try (var unused = exchange.caller().stay();
          Reading reading = node.reads().read(freshness, patience);
          Past past = asOf.isEmpty() ? null : node.reads().past().before(reading)) {
        body.answer(past == null ? reading : past.asOf(asOf.get()));
        return;
      } catch (SegmentUnavailableException e) {
        if (!e.wasLostDuringRead() || exchange.hasBegun() || !deadline.pause()) {
          throw e;
        }
      } catch (StoreException e) {
        if (exchange.hasBegun() || !deadline.pause()) {
          throw new Problem(
              HttpStatus.SERVICE_UNAVAILABLE,
              "A segment's store was closed or failed during the read: " + e.getMessage());
        }
      }
      exchange.context().res().resetBuffer();
      patience = deadline.remaining();
    }
  }

  static Reading open(Exchange exchange, Node node) {
    return node.reads().read(freshness(exchange), patience(exchange));
  }

  static boolean wantsNewest(Exchange exchange) {
    return freshness(exchange) instanceof Freshness.Current;
  }

  private static Freshness freshness(Exchange exchange) {
    Optional<StreamToken> after = exchange.parameter("after").map(StreamToken::parse);
    return Freshness.of(after, exchange.flag("stale"));
  }
}
